"use strict";
const data = JSON.parse(document.getElementById("data").textContent);
const PIPES = { MTE2: "#3b6fd4", MTE1: "#2aa6a0", M: "#e0782c", FIX: "#9a5bc7", V: "#58a63b", MTE3: "#d1508a", S: "#7b8494" };
const LABEL_WIDTH = 130;
const percent = (share) => `${Math.round(100 * share)}%`;
const micro = (time) => `${Number(time.toPrecision(4))} us`;
const coreName = (core) => `${core.kind} core ${core.index}`;
const slotColour = (slot) => `hsl(${(slot * 137.5) % 360} 55% ${slot % 2 ? 72 : 60}%)`;

function add(parent, tag, text = "", className = "") {
  return parent.appendChild(Object.assign(document.createElement(tag), { textContent: text, className }));
}

function card(row, title, note) {
  const box = add(row, "section", "", "card");
  add(box, "h2", title);
  add(box, "p", note);
  return box;
}

function bars(box, rows) {
  const grid = add(box, "div", "", "bars");
  for (const [name, share, text] of rows) {
    add(grid, "span", name);
    add(add(grid, "div", "", "track"), "div").style.width = percent(Math.min(share, 1));
    add(grid, "span", text);
  }
}

// `draw` gets a context in CSS pixels and the width. `explain` gives the text for a point, if any.
function chart(box, height, draw, explain = () => "") {
  const canvas = add(box, "canvas");
  canvas.style.height = `${height}px`;
  canvas.redraw = () => {
    canvas.width = canvas.clientWidth * devicePixelRatio;
    canvas.height = height * devicePixelRatio;
    const pen = canvas.getContext("2d");
    pen.scale(devicePixelRatio, devicePixelRatio);
    Object.assign(pen, { font: "11px system-ui, sans-serif", textBaseline: "middle" });
    draw(pen, canvas.clientWidth);
  };
  const tip = document.getElementById("tip");
  canvas.onmousemove = (event) => {
    tip.textContent = explain(event.offsetX, event.offsetY, canvas.clientWidth) || "";
    tip.style.left = `${Math.min(event.clientX + 12, innerWidth - tip.offsetWidth - 20)}px`;
    tip.style.top = `${event.clientY + 14}px`;
  };
  canvas.onmouseleave = () => (tip.textContent = "");
  return canvas;
}

function write(pen, text, x, y, align = "left") {
  Object.assign(pen, { fillStyle: "#444d5c", textAlign: align, globalAlpha: 1 });
  pen.fillText(text, x, y);
}

function timeAxis(pen, width, y, from, to) {
  for (let tick = 0; tick <= 5; ++tick) {
    const align = tick === 0 ? "left" : tick === 5 ? "right" : "center";
    write(pen, micro(from + ((to - from) * tick) / 5), LABEL_WIDTH + ((width - LABEL_WIDTH) * tick) / 5, y, align);
  }
}

function pipeTimeline(row, launch) {
  const box = card(row, "Pipe timeline", "The whole launch. A band for each pipe, a line in it for each core; darker is busier.");
  const bands = [];
  let height = 0;
  for (const kind of ["cube", "vector"]) {
    for (const pipe of Object.keys(PIPES)) {
      const lanes = launch.lanes.filter((lane) => lane.pipe === pipe && launch.cores[lane.core].kind === kind);
      if (lanes.length) {
        const line = Math.max(1, Math.round(40 / lanes.length));
        bands.push({ kind, pipe, lanes, line, top: height });
        height += line * lanes.length + 6;
      }
    }
  }
  chart(box, height + 14, (pen, width) => {
    for (const { kind, pipe, lanes, line, top } of bands) {
      write(pen, `${kind} ${pipe}  ${percent(launch.busy[kind][pipe])}`, 0, top + (line * lanes.length) / 2);
      pen.fillStyle = "#f1f2f5";
      pen.fillRect(LABEL_WIDTH, top, width - LABEL_WIDTH, line * lanes.length);
      pen.fillStyle = PIPES[pipe];
      lanes.forEach(({ busy }, index) => [...busy].forEach((digit, bin) => {
        const x = (at) => Math.round(LABEL_WIDTH + ((width - LABEL_WIDTH) * at) / busy.length);
        pen.globalAlpha = digit / 9;
        pen.fillRect(x(bin), top + index * line, x(bin + 1) - x(bin), line);
      }));
    }
    timeAxis(pen, width, height + 6, 0, launch.predicted_us);
  }, (x, y) => {
    const band = bands.findLast(({ top }) => top <= y);
    const lane = band?.lanes[Math.floor((y - band.top) / band.line)];
    return lane && `${coreName(launch.cores[lane.core])}, ${lane.pipe}`;
  });
}

function instructions(row, launch) {
  const all = launch.instructions;
  if (!all.length) return;
  const box = card(row, `${launch.cut ? "First instructions" : "Instructions"} of the slowest block`,
    "Point at one for its source line. Ctrl and the wheel zoom; drag to move.");
  const key = ([core, pipe]) => `${coreName(launch.cores[core])} ${pipe}`;
  const order = ([core, pipe]) => 10 * core + Object.keys(PIPES).indexOf(pipe);
  const lanes = [...new Set([...all].sort((a, b) => order(a) - order(b)).map(key))];
  let from = Math.min(...all.map((each) => each[2]));
  let to = Math.max(...all.slice(0, 400).map((each) => each[3]));
  const timeAt = (x, width) => from + ((to - from) * (x - LABEL_WIDTH)) / (width - LABEL_WIDTH);
  const canvas = chart(box, 20 * lanes.length + 16, (pen, width) => {
    const x = (time) => Math.max(LABEL_WIDTH, LABEL_WIDTH + ((width - LABEL_WIDTH) * (time - from)) / (to - from));
    for (const each of all.filter(([, , start, end]) => end > from && start < to)) {
      pen.fillStyle = PIPES[each[1]];
      pen.fillRect(x(each[2]), 20 * lanes.indexOf(key(each)), Math.max(x(each[3]) - x(each[2]) - 0.7, 0.5), 16);
    }
    lanes.forEach((lane, index) => write(pen, lane, 0, 20 * index + 8));
    timeAxis(pen, width, 20 * lanes.length + 7, from, to);
  }, (x, y, width) => {
    const time = timeAt(x, width);
    const hit = all.find((each) => each[2] <= time && time <= each[3] && key(each) === lanes[Math.floor(y / 20)]);
    return hit && `${launch.calls[hit[4]]}, ${micro(hit[3] - hit[2])}`;
  });
  const show = (start, end) => { [from, to] = [start, end]; canvas.redraw(); };
  canvas.onwheel = (event) => {
    if (!event.ctrlKey) return;
    event.preventDefault();
    const [at, factor] = [timeAt(event.offsetX, canvas.clientWidth), event.deltaY > 0 ? 1.25 : 0.8];
    show(at - (at - from) * factor, at + (to - at) * factor);
  };
  canvas.onpointermove = (event) => {
    const shift = event.buttons ? ((from - to) * event.movementX) / (canvas.clientWidth - LABEL_WIDTH) : 0;
    if (shift) show(from + shift, to + shift);
  };
}

function tileMap(row, { map }) {
  if (!map.cells) return;
  const box = card(row, "Tiles and cores", `Which block wrote each part of the output, seen as ${map.rows} rows of ${map.columns}.`);
  const [HEIGHT, rows] = [230, map.cells.length / map.width];
  const slotAt = (x, y) => (x < 0 || y < 0 || x >= map.width ? -2 : map.cells.charCodeAt(y * map.width + x) - 49);
  chart(box, HEIGHT, (pen, width) => {
    const [left, top] = [(x) => Math.round((x * width) / map.width), (y) => Math.round((y * HEIGHT) / rows)];
    const labels = [];
    for (let y = 0; y < rows; ++y) {
      for (let x = 0; x < map.width; ++x) {
        const slot = slotAt(x, y);
        const [opensRow, opensColumn] = [slotAt(x - 1, y) !== slot, slotAt(x, y - 1) !== slot];
        pen.fillStyle = slot < 0 ? "#fff" : slotColour(slot);
        pen.fillRect(left(x), top(y), left(x + 1) - left(x), top(y + 1) - top(y));
        const fits = slotAt(x + Math.ceil((16 * map.width) / width), y + Math.ceil((12 * rows) / HEIGHT)) === slot;
        if (opensRow && opensColumn && slot >= 0 && fits) labels.push([slot, left(x) + 3, top(y) + 8]);
      }
    }
    if (labels.length < 300) labels.forEach((label) => write(pen, ...label));
  }, (x, y, width) => {
    const slot = slotAt(Math.floor((x * map.width) / width), Math.floor((y * rows) / HEIGHT));
    return slot >= 0 ? `block ${slot}` : "not written";
  });
}

function coreLoads(row, launch) {
  const box = card(row, "Core loads", "When each core ends; the dark part is the work of its cube or vector unit.");
  const cores = launch.cores.filter((core) => core.kind === launch.cores[0].kind);
  const longest = Math.max(...cores.map((core) => core.us), 1e-9);
  const work = (core) => core.busy_us[core.kind === "cube" ? "M" : "V"];
  chart(box, 230, (pen, width) => {
    const step = width / cores.length;
    write(pen, micro(longest), 0, 6);
    cores.forEach((core, index) => {
      pen.fillStyle = slotColour(index);
      for (const [time, alpha] of [[core.us, 0.4], [work(core), 1]]) {
        pen.globalAlpha = alpha;
        pen.fillRect(index * step, 214 - (198 * time) / longest, step - 2, (198 * time) / longest);
      }
      if (index % Math.ceil(18 / step) === 0) write(pen, index, (index + 0.5) * step - 1, 223, "center");
    });
  }, (x, y, width) => {
    const core = cores[Math.floor((x * cores.length) / width)];
    return core && `${coreName(core)}: ${micro(core.us)}, computing for ${micro(work(core))}`;
  });
}

function roofline(row, launch) {
  const { cube_us, memory_us, us } = launch.roofline;
  if (!launch.multiply_adds || !memory_us) return;
  const box = card(row, "Roofline", `At best ${micro(us)}: the launch reaches ${percent(us / launch.predicted_us)} of that.`);
  const rate = (time) => (2e-6 * launch.multiply_adds) / time;
  const intensity = (2 * launch.multiply_adds) / launch.necessary_bytes;
  const ridge = (intensity * memory_us) / cube_us;
  const [low, high] = [Math.min(intensity, ridge) / 8, Math.max(intensity, ridge) * 4];
  const [floor, peak] = [Math.min(rate(launch.predicted_us) / 2, (rate(cube_us) * low) / ridge), rate(cube_us)];
  chart(box, 230, (pen, width) => {
    const x = (value) => (width * Math.log(value / low)) / Math.log(high / low);
    const y = (value) => 210 - (188 * Math.log(value / floor)) / Math.log(peak / floor);
    Object.assign(pen, { strokeStyle: "#444d5c", lineWidth: 1.5, fillStyle: PIPES.M });
    pen.stroke(new Path2D(`M0 ${y((peak * low) / ridge)} L${x(ridge)} ${y(peak)} H${width}`));
    pen.arc(x(intensity), y(rate(launch.predicted_us)), 5, 0, 7);
    pen.fill();
    write(pen, `peak ${peak.toFixed(0)} Top/s`, width, 10, "right");
    write(pen, `${rate(launch.predicted_us).toPrecision(3)} Top/s`, x(intensity), y(rate(launch.predicted_us)) + 16, "center");
    write(pen, `${intensity.toPrecision(3)} operations for each byte in use`, width / 2, 223, "center");
  });
}

const main = document.querySelector("main");
const newRow = () => add(main, "div", "", "cards");
for (const launch of data.launches) {
  add(main, "h1", `${launch.kernel}: ${launch.time} on the ${launch.chip}, bound by ${launch.bound}`);
  add(main, "p", `With L2 ${launch.l2}. This is ${launch.trust}.`);
  let row = newRow();
  bars(card(row, "What it waits for", `A pipe counts by its busiest core. L2 answers ${percent(launch.l2_hit_rate)} of reads.`),
    launch.loads.map(({ what, share }) => [what, share, percent(share)]));
  bars(card(row, "Buffer use", "Up to the highest byte written."),
    launch.buffers.map(({ name, used, size }) => [name, used / size, `${Number((used / 1024).toFixed(1))} of ${size / 1024} KiB`]));
  pipeTimeline(newRow(), launch);
  row = newRow();
  [tileMap, coreLoads, roofline].forEach((draw) => draw(row, launch));
  instructions(newRow(), launch);
}
if (!data.launches.length) add(main, "h1", "No launch ran to its end");
const findings = card(newRow(), "Findings", data.findings.length ? "" : "None reported.");
data.findings.forEach(({ text, error }) => add(findings, "pre", text, error ? "error" : ""));
(window.onresize = () => document.querySelectorAll("canvas").forEach((canvas) => canvas.redraw()))();
