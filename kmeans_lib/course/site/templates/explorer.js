// Plays the frames that recording.py drew. A take holds the frames of one setting of the dials.
document.querySelectorAll(".explorer > form").forEach(function (form) {
  const explorer = form.parentNode;
  const film = JSON.parse(explorer.querySelector("script").textContent);
  const frame = explorer.querySelector(".frame");
  const dials = Array.from(form.querySelectorAll(".dial"));
  const player = form.elements.step;
  let [take, step] = film.start;

  function last() {
    return film.takes[take].length - 1;
  }

  function showControls() {
    dials.forEach(function (dial, i) {
      dial.value = film.settings[take][i];
      dial.disabled = film.locked[take].includes(i);
      if (dial.dataset.labels) {
        const label = JSON.parse(dial.dataset.labels)[dial.value];
        dial.nextElementSibling.textContent = label;
        dial.setAttribute("aria-valuetext", label);
      }
    });
    if (player) {
      player.max = Math.max(last(), 1);
      player.value = last() ? step : 1;
      player.disabled = form.elements.back.disabled = form.elements.forward.disabled = !last();
    }
  }

  function show(newTake, newStep) {
    take = newTake;
    step = Math.max(0, Math.min(newStep, last()));
    // A shorter frame must not pull the page, and the slider with it, from under the finger.
    frame.style.minHeight = frame.offsetHeight + "px";
    frame.innerHTML = film.takes[take][step].map((line) => film.lines[line]).join("\n");
    showControls();
  }

  // Not every combination was drawn. Take the one that moves the fewest other dials.
  function turn(dial, notch) {
    const moved = (setting) => setting.filter((n, i) => n !== film.settings[take][i]).length;
    const unusual = (setting) => setting.filter((n, i) => n !== film.settings[film.start[0]][i]).length;
    const best = film.settings
      .filter((setting) => setting[dial] === notch)
      .sort((a, b) => moved(a) - moved(b) || unusual(a) - unusual(b))[0];
    show(film.settings.indexOf(best), step === last() ? Infinity : step);
  }

  dials.forEach((dial, i) => dial.addEventListener("input", () => turn(i, Number(dial.value))));
  if (player) {
    player.addEventListener("input", () => show(take, Number(player.value)));
    form.elements.back.addEventListener("click", () => show(take, step - 1));
    form.elements.forward.addEventListener("click", () => show(take, step + 1));
  }
  form.elements.restart.addEventListener("click", () => show(...film.start));
  window.addEventListener("resize", () => (frame.style.minHeight = ""));
  explorer.querySelector(".asleep").remove();
  form.hidden = false;
  showControls();
});
