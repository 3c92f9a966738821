import idiomorph from "idiomorph/dist/idiomorph.min.js" with { type: "text" };
import forms from "./assets/forms.js" with { type: "text" };
import icon from "./assets/icon.svg" with { type: "text" };
import layout from "./assets/layout.css" with { type: "text" };
import live from "./assets/live.js" with { type: "text" };
import navigation from "./assets/navigation.js" with { type: "text" };
import parts from "./assets/parts.css" with { type: "text" };
import screen from "./assets/screen.js" with { type: "text" };
import server from "./assets/server.js" with { type: "text" };
import theme from "./assets/theme.css" with { type: "text" };
import views from "./assets/views.css" with { type: "text" };

/** The page's own scripts, by file name. */
export const MODULES = {
  "server.js": server,
  "screen.js": screen,
  "forms.js": forms,
  "navigation.js": navigation,
  "live.js": live,
};

/** Every file that the page loads, by name. */
export const ASSETS = new Map(Object.entries({
  ...MODULES,
  "idiomorph.js": idiomorph,
  "icon.svg": icon,
  "style.css": [theme, layout, parts, views].join("\n"),
}));
