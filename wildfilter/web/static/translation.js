// The filter in another crawler's format.
import { byId, copy, download, onPress } from "./dom.js";
import { Pane } from "./pane.js";
import { setting } from "./settings.js";

export const translationPane = new Pane("translation-pane", "translate", showTranslation, () => ({
  target: setting("target"),
  ignore_sizes: setting("ignore_sizes"),
}));

function showTranslation({ error, text, notes = [] }) {
  byId("translation").textContent = error ?? text;
  byId("translation").classList.toggle("error", Boolean(error));
  byId("translation-notes").textContent = notes.join("\n");
}

onPress(byId("copy"), () => copy(translationPane.answer.text, byId("copy")));
onPress(byId("download-translation"), () => download(translationPane.answer.text, translationPane.answer.file_name));
