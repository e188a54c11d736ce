// Names and tool output are untrusted. They reach the page only as text nodes
// and attribute values, and the page's policy makes any use of innerHTML throw.

const refreshMillis = 2000;
const tableRows = 100;

const $ = (id) => document.getElementById(id);
const formatter = (options) => new Intl.NumberFormat("en", options).format;
const count = formatter({});
const short = formatter({ notation: "compact", maximumFractionDigits: 1 });
const dollars = formatter({ style: "currency", currency: "USD", maximumFractionDigits: 2 });
const share = (part, whole) => (whole ? `${((100 * part) / whole).toFixed(1)}%` : "-");
const plural = (n, noun) => `${count(n)} ${noun}${n === 1 ? "" : "s"}`;
const clock = (time, options) => new Date(time).toLocaleString(undefined, { hourCycle: "h23", ...options });
const lossIf = (lost) => (lost ? "loss" : "");

function fill(node, attributes, children) {
  for (const [name, value] of Object.entries(attributes)) node.setAttribute(name, value);
  node.append(...children);
  return node;
}
const html = (tag, attributes, ...children) => fill(document.createElement(tag), attributes, children);
const svg = (tag, attributes, ...children) => fill(document.createElementNS($("timeline").namespaceURI, tag), attributes, children);

async function ask(path, parameters) {
  const token = new URLSearchParams(location.search).get("token");
  const response = await fetch(`api/${path}?${new URLSearchParams({ ...parameters, token })}`);
  if (!response.ok) throw new Error(await response.text());
  return response.json();
}

// Figures

function showSaving(id, f) {
  $(id).replaceChildren(
    html("p", { class: `figure ${lossIf(f.net_saved_tokens < 0)}` }, count(f.net_saved_tokens), html("span", {}, " tokens")),
    html("p", {}, `${share(f.net_saved_tokens, f.original_tokens)} of tool output, about ${dollars(f.net_saved_usd)}`),
    html("p", { class: "note" }, `${plural(f.calls, "call")}, ${plural(f.expansions, "expansion")}`),
  );
}

function showTable(id, header, rows) {
  const cell = (text, i) => html("td", i ? { class: lossIf(/^-\d/.test(text)) } : { title: text }, text);
  const more = rows.length > tableRows ? [[`and ${count(rows.length - tableRows)} more`]] : [];
  $(id).replaceChildren(
    html("thead", {}, html("tr", {}, ...header.map((text) => html("th", { scope: "col" }, text)))),
    html("tbody", {}, ...[...rows.slice(0, tableRows), ...more].map((row) => html("tr", {}, ...row.map(cell)))),
  );
}

function showPeriod(p) {
  const line = (name, tokens) => [name, count(tokens || 0), share(tokens || 0, p.original_tokens)];
  showTable("account", ["", "Tokens", "Share"], [
    line("Gross saving", p.gross_saved_tokens),
    line("Fetched back", -p.expansion_tokens),
    line("Tolls", -p.toll_tokens),
    line("Added by tare", -p.added_tokens),
    line("Net saving", p.net_saved_tokens),
  ]);
  $("terms").textContent = `Money is at ${p.terms.model} prices, with a result carried for ${p.terms.turns} requests.`;

  const group = (g) => [g.name, count(g.calls), short(g.net_saved_tokens), share(g.net_saved_tokens, g.original_tokens)];
  showTable("servers", ["Server", "Calls", "Net", "Net %"], (p.servers ?? []).map(group));
  showTable("tools", ["Tool", "Calls", "Net", "Net %"], (p.tools ?? []).map(group));
  showTable("methods", ["Method", "Calls", "Gross", "Share"], (p.methods ?? []).map((m) =>
    [m.name, count(m.calls), short(m.gross_saved_tokens), share(m.gross_saved_tokens, p.gross_saved_tokens)]));

  $("losing").hidden = p.losing.length === 0;
  $("losers").textContent = p.losing.map((l) => `${l.server}/${l.tool} lost ${plural(-l.net_saved_tokens, "token")}.`).join(" ");
}

function showTimeline(points) {
  const chart = $("timeline");
  const { width, height } = chart.getBoundingClientRect();
  if (points.length === 0) {
    chart.ariaLabel = "No calls in this period";
    chart.replaceChildren(svg("text", { x: width / 2, y: height / 2, "text-anchor": "middle" }, chart.ariaLabel));
    return;
  }
  const without = (p) => p.original;
  const spent = (p) => p.original - p.net;
  const last = points.at(-1);
  const [start, end] = [Date.parse(points[0].at), Date.parse(last.at)];
  const top = Math.max(1, without(last), spent(last));
  const [left, right, bottom] = [44, width - 4, height - 20];
  const x = (p, i) => left + (right - left) * (end > start ? (Date.parse(p.at) - start) / (end - start) : Math.min(i, 1));
  const y = (tokens) => bottom - ((bottom - 10) * tokens) / top;
  const path = (value) => points.map((p, i) => `${x(p, i)},${y(value(p))}`);

  const power = 10 ** Math.floor(Math.log10(top / 5));
  const step = Math.max(1, power * [1, 2, 5, 10].find((n) => top / (n * power) <= 5));
  const grid = [];
  for (let tokens = 0; tokens <= top; tokens += step) {
    grid.push(
      svg("line", { x1: left, x2: right, y1: y(tokens), y2: y(tokens) }),
      svg("text", { x: left - 6, y: y(tokens) + 4, "text-anchor": "end" }, short(tokens)),
    );
  }
  const style = end - start > 2 * 864e5 ? { dateStyle: "medium" } : { weekday: "short", hour: "2-digit", minute: "2-digit", second: "2-digit" };
  const times = ["start", "middle", "end"].map((anchor, i) =>
    svg("text", { x: left + ((right - left) * i) / 2, y: height - 4, "text-anchor": anchor }, clock(start + ((end - start) * i) / 2, style)));

  chart.ariaLabel = `${count(without(last))} tokens without tare, ${count(spent(last))} with it`;
  chart.replaceChildren(
    svg("polygon", { points: [...path(without), ...path(spent).reverse()].join(" ") }),
    ...grid,
    ...times,
    svg("polyline", { class: "without", points: path(without).join(" ") }),
    svg("polyline", { class: "with", points: path(spent).join(" ") }),
  );
}

function showUsage(forecast) {
  const when = (time) => clock(time, { weekday: "short", hour: "2-digit", minute: "2-digit" });
  const outlook = (w) => {
    if (w.current_pct >= 100) return "Used up";
    if (w.burn_rate_pct_per_hour === null) return "Too little history for a forecast";
    const pace = `${w.burn_rate_pct_per_hour} points an hour`;
    return w.will_hit_limit_before_reset ? `${pace}: full by ${when(w.eta_to_100_pct_iso)}` : `${pace}: lasts until the reset`;
  };
  const names = { five_hour: "Five hours", seven_day: "Week", seven_day_sonnet: "Week, Sonnet" };
  const windows = Object.entries(names).filter(([key]) => forecast[key]).map(([key, name]) => {
    const w = forecast[key];
    const used = html("div", {});
    used.style.width = `${Math.min(w.current_pct, 100)}%`;
    return html("div", { class: "window" },
      html("p", {}, html("span", {}, `${name}: ${w.current_pct}%`), html("span", { class: "note" }, w.resets_at ? `resets ${when(w.resets_at)}` : "")),
      html("div", { class: "gauge" }, used),
      html("p", { class: `note ${lossIf(w.will_hit_limit_before_reset)}` }, outlook(w)));
  });
  const note = (forecast.note ?? "").replace(/^./, (first) => first.toUpperCase());
  $("usage").replaceChildren(...windows, html("p", { class: "note" }, ...note.split("`").map((text, i) => (i % 2 ? html("code", {}, text) : text))));
}

// Calls

let chosen = null; // the call whose text is on show
let pinned = false; // the user chose it, so a newer call does not replace it

function showRecent(calls) {
  const focused = $("recent").contains(document.activeElement);
  const latest = calls.find((call) => call.has_view && call.kind === "call") ?? calls[0];
  if (!pinned && !focused && latest && latest.id !== chosen?.id) showCall(latest);
  $("recent").replaceChildren(...calls.map((call) => {
    const radio = html("input", { type: "radio", name: "call" });
    radio.checked = call.id === chosen?.id;
    radio.onchange = () => {
      pinned = true;
      showCall(call);
    };
    return html("label", { title: call.name }, radio,
      html("span", { class: "note" }, clock(call.at, { timeStyle: "medium" })),
      html("span", { class: "name" }, call.kind === "call" ? call.name : `expand ${call.name}`),
      html("span", { class: lossIf(call.net < 0) }, count(call.net)));
  }));
  if (focused) ($("recent").querySelector(":checked") ?? $("recent").querySelector("input"))?.focus({ preventScroll: true });
}

async function showCall(call) {
  chosen = call;
  let view = { arguments: "This result passed unchanged, or its text is no longer kept.", original: "", shown: "" };
  if (call.has_view) view = await ask("view", { id: call.id }).catch((error) => ({ ...view, arguments: error.message }));
  if (chosen !== call) return;
  const expansion = call.kind !== "call";
  $("call-name").textContent = expansion ? `Expansion of ${call.name}` : call.name;
  $("call-note").textContent = view.arguments;
  $("original-title").textContent =
    expansion ? "Original" : call.spilled ? "Original: too large for the host to show" : `Original: ${plural(call.original, "token")}`;
  $("shown-title").textContent = `What the model saw: ${plural(call.shown, "token")}`;
  $("original").textContent =
    view.original || (expansion ? "See the call that this expands." : view.shown && "Not kept, as the result was redacted.");
  $("shown").textContent = view.shown;
}

// Refreshing

let overview = null;
let timer;
let latestRequest = 0;

// Only what changed is drawn again, which keeps focus, scrolling and selected text.
function show(next) {
  const changed = (key) => JSON.stringify(next[key]) !== JSON.stringify(overview?.[key]);
  const main = document.querySelector("main");
  const empty = next.all.calls + next.all.expansions === 0;
  main.hidden = false;
  main.classList.toggle("no-calls", empty);
  $("empty").hidden = !empty;
  if (changed("today")) showSaving("today", next.today);
  if (changed("all")) showSaving("all", next.all);
  if (changed("usage")) showUsage(next.usage);
  if (changed("period")) showPeriod(next.period);
  if (changed("fix")) $("fix").textContent = next.fix;
  if (changed("timeline")) showTimeline(next.timeline);
  if (changed("recent")) showRecent(next.recent);
  overview = next;
}

function showStatus(text, failed) {
  if ($("status").textContent !== text) $("status").textContent = text;
  $("status").className = lossIf(failed);
}

async function refresh() {
  clearTimeout(timer);
  if (document.hidden && overview) return;
  const request = ++latestRequest;
  try {
    const next = await ask("overview", { days: $("days").querySelector(":checked").value });
    if (request !== latestRequest) return;
    show(next);
    showStatus("Live", false);
  } catch (error) {
    if (request !== latestRequest) return;
    showStatus(`Not live. Is tare dashboard still running? ${error.message}`, true);
  }
  timer = setTimeout(refresh, refreshMillis);
}

$("days").onchange = document.onvisibilitychange = refresh;
new ResizeObserver(() => overview && showTimeline(overview.timeline)).observe($("timeline"));
refresh();
