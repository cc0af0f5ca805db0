// The filter in another crawler's format.
import { byId, copy, download, enable, encoded, onPress } from "./dom.js";
import { translation } from "./questions.js";
import { view } from "./state.js";
import { formatNamed, setting } from "./work.js";

function drawTranslation({ error, text = "", notes = [] }) {
  byId("translation").textContent = error ?? text;
  byId("translation").classList.toggle("error", Boolean(error));
  byId("translation-notes").textContent = notes.join("\n");
}

view(
  () => [translation.last],
  (answer) => drawTranslation(answer ?? {}),
);
view(
  () => [translation.answer],
  (answer) => {
    for (const id of ["copy", "download-translation"]) enable(byId(id), answer && !answer.error);
  },
);
onPress(byId("copy"), () => copy(translation.answer.text, byId("copy")));
onPress(byId("download-translation"), () => {
  download(encoded(translation.answer.text), formatNamed(setting("target")).file_name);
});
