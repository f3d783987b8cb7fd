import { render } from "preact";
import { App } from "./App";
import { Bar } from "./Bar";
import { keepOffline } from "./offline";
import { supplyAssets } from "./protocol/assets";
import { followOffered } from "./protocol/offered";
import { ServerPeer } from "./protocol/server";
import { HOME } from "./share/address";
import { embeddedAsset, inFile } from "./share/embedded";
import { SharedView } from "./share/SharedView";

const root = document.body.appendChild(document.createElement("div"));
if (inFile) {
  supplyAssets(embeddedAsset);
  render(
    <>
      <Bar />
      <main>
        <SharedView place={HOME} />
      </main>
    </>,
    root,
  );
} else {
  const socket = document.querySelector<HTMLMetaElement>("meta[name=rollscope-socket]")?.content;
  const server = new ServerPeer(socket);
  followOffered(server);
  render(<App server={server} />, root);
  if (!socket) void keepOffline();
}
