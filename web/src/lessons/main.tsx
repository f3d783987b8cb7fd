import "../style/theme.css";
import { keepOffline } from "../offline";

void keepOffline();
