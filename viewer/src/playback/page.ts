import { button, choose, type Choice, el, masthead, onKeys, setFragment, toggle } from "../dom";
import { counted, decimal, length } from "../numbers";
import type { ByteReader } from "../payload";
import { type Frame, moves, readRecording, type Recording, type Run } from "./recording";
import { PlaybackView } from "./view";

/** Which frame is shown, and the clock that moves it on. */
class Player {
  index = 0;
  speed = 1;
  private tick: number | undefined;

  constructor(
    private readonly recording: Recording,
    private readonly changed: () => void,
  ) {}

  get playing(): boolean {
    return this.tick !== undefined;
  }

  seek(index: number): void {
    if (this.tick !== undefined) cancelAnimationFrame(this.tick);
    this.tick = undefined;
    this.index = Math.max(0, Math.min(index, this.recording.frames.length - 1));
    this.changed();
  }

  playOrPause(): void {
    const { frames, dt } = this.recording;
    if (this.playing) {
      this.seek(this.index);
      return;
    }
    if (this.index === frames.length - 1) this.index = 0;
    let step = frames[this.index].step;
    let before = performance.now();
    const advance = (now: number) => {
      // A tab that was hidden goes on from where it was.
      step += (Math.min(Math.max(now - before, 0), 250) / 1000 / dt) * this.speed;
      before = now;
      while (this.index < frames.length - 1 && frames[this.index + 1].step <= step) this.index++;
      this.tick = this.index < frames.length - 1 ? requestAnimationFrame(advance) : undefined;
      this.changed();
    };
    advance(before);
  }
}

function describeRun({ bodies, joints, frames, dt, stride }: Recording): string {
  const vehicles = bodies.filter(({ role }) => role === "vehicle").length;
  const others = bodies.length - vehicles;
  return [
    others > 0 && counted(others, "body", "bodies"),
    joints.length > 0 && counted(joints.length, "joint"),
    vehicles > 0 && counted(vehicles, "vehicle"),
    `${counted(frames[frames.length - 1].step, "step")} of ${decimal(dt * 1000, 2)} ms`,
    stride > 1 && `one step in ${decimal(stride)} is shown`,
  ]
    .filter(Boolean)
    .join(" · ");
}

function describeContacts({ contacts }: Frame): string {
  const deepest = contacts.reduce((most, value, i) => (i % 7 === 6 ? Math.max(most, value) : most), 0);
  return counted(contacts.length / 7, "contact point") + (deepest > 0 ? ` · deepest ${length(deepest)}` : "");
}

function followMenu(view: PlaybackView, recording: Recording): HTMLSelectElement {
  const choices: Choice[] = [["nothing", "Fixed camera"], ["all", "Follow all that moves"]];
  recording.bodies.forEach(({ name }, body) => {
    if (moves(recording, body)) choices.push([String(body), `Follow ${name}`]);
  });
  const menu = choose("Camera", choices, (value) => {
    view.followed = value === "nothing" || value === "all" ? value : Number(value);
    view.fit();
  });
  menu.value = String(view.followed);
  view.stage.onPick = (place) => {
    const body = view.bodyAt(place);
    if (body === undefined || !moves(recording, body)) return;
    view.followed = body;
    menu.value = String(body);
  };
  return menu;
}

export function showPlayback(run: Run, reader: ByteReader): void {
  const recording = readRecording(run, reader);
  const { frames } = recording;
  const view = new PlaybackView(recording);
  const player = new Player(recording, update);

  const play = button("Play", "Play or pause (space)", () => player.playOrPause(), "primary play");
  const slider = el("input", { type: "range", max: String(frames.length - 1), ariaLabel: "Time" });
  slider.oninput = () => player.seek(slider.valueAsNumber);
  const clock = el("output", "clock");
  const readout = el("div", "overlay legend");
  const speeds = [0.1, 0.25, 0.5, 1, 2, 4].map((speed): Choice => [String(speed), `${speed}×`]);
  const speed = choose("Speed", speeds, (value) => (player.speed = Number(value)));
  speed.value = "1";
  const contacts = toggle("Contacts", "Show contact points and normals (C)", true, (on) => {
    view.contacts.visible = on;
    view.stage.redraw();
  });
  const joints = toggle("Joints", "Show the joints' anchors and axes (J)", true, (on) => {
    view.joints.visible = on;
    view.stage.redraw();
  });
  const clear = toggle("See through", "Make the bodies translucent (X)", false, (on) => view.seeThrough(on));
  const fit = button("Fit", "Frame the scene (F)", () => view.fit());
  const back = button("‹", "One frame back (←)", () => player.seek(player.index - 1));
  const forth = button("›", "One frame on (→)", () => player.seek(player.index + 1));

  let linking: ReturnType<typeof setTimeout> | undefined;

  function update(): void {
    const frame = frames[player.index];
    view.show(frame);
    slider.valueAsNumber = player.index;
    play.textContent = player.playing ? "Pause" : "Play";
    clock.value = run.summary
      ? `${decimal(player.index + 1)} of ${decimal(frames.length)}`
      : `${(frame.step * run.dt).toFixed(3)} s · step ${decimal(frame.step)}`;
    const caption = run.captions.filter(({ step }) => step <= frame.step).at(-1);
    readout.textContent = caption?.text ?? describeContacts(frame);
    view.mark(caption?.marked ?? []);
    // Browsers allow only a few changes of the address each second.
    linking ??= setTimeout(() => {
      linking = undefined;
      setFragment(`step=${frames[player.index].step}`, "replaceState");
    }, 350);
  }

  function followLink(): void {
    const step = Number(new URLSearchParams(location.hash.slice(1)).get("step"));
    player.seek(frames.filter((frame) => frame.step <= step).length - 1);
  }

  const marks = recording.joints.length > 0 ? [contacts, joints] : [contacts];
  view.stage.element.append(el("div", "overlay tools", ...marks, clear, fit), readout);
  const head = masthead(run.title, run.summary || describeRun(recording), followMenu(view, recording));
  const transport = el("footer", "transport", play, back, forth, slider, clock, speed);
  document.body.append(el("main", "playback", head, view.stage.element, transport));
  onKeys({
    " ": () => play.click(),
    ArrowLeft: () => back.click(),
    ArrowRight: () => forth.click(),
    Home: () => player.seek(0),
    End: () => player.seek(frames.length),
    c: () => contacts.click(),
    j: () => joints.click(),
    x: () => clear.click(),
    f: () => fit.click(),
  });
  addEventListener("hashchange", followLink);
  followLink();
  view.fit();
}
