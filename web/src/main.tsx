import { render } from "preact";
import { App } from "./App";
import { ServerPeer } from "./protocol/server";

const socket = document.querySelector<HTMLMetaElement>("meta[name=rollscope-socket]")?.content;
render(<App server={new ServerPeer(socket)} />, document.body.appendChild(document.createElement("div")));
