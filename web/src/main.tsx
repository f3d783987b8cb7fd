import { render } from "preact";
import { App } from "./App";
import { ServerPeer } from "./protocol/server";
import { loadCore } from "./protocol/worker";

loadCore().catch(() => {}); // a head start; the first job tries again and reports a failure

const socket = document.querySelector<HTMLMetaElement>("meta[name=rollscope-socket]")?.content;
render(<App server={new ServerPeer(socket)} />, document.body.appendChild(document.createElement("div")));
