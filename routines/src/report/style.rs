//! How the page looks. Each colour has a light and a dark value, and the system or the switch chooses.

pub(super) const SHEET: &str = r#"
:root {
  color-scheme: light dark;
  --page: light-dark(#f6f5f1, #14171a);
  --card: light-dark(#ffffff, #1c2024);
  --rule: light-dark(#e5e3dc, #2d3339);
  --ink: light-dark(#23272b, #e3e6e8);
  --faint: light-dark(#646b72, #98a1a9);
  --good: light-dark(#266b4d, #7cc7a2);
  --notable: light-dark(#8a5a0c, #e0b365);
  --bad: light-dark(#a8402f, #ef9585);
}
:root:has(#light:checked) { color-scheme: light; }
:root:has(#dark:checked) { color-scheme: dark; }
.series0 { color: light-dark(#3f7794, #62a0bf); }
.series1 { color: light-dark(#dfa94f, #d9ab5e); }
.series2 { color: light-dark(#6fa98c, #69a88a); }
.series3 { color: light-dark(#9a82b8, #a590c4); }
.series4 { color: light-dark(#b7bdc2, #5c666f); }

* { box-sizing: border-box; margin: 0; }
body {
  max-width: 74rem; margin: auto; padding: 2.25rem 1.5rem 4rem;
  background: var(--page); color: var(--ink);
  font: 15px/1.45 system-ui, sans-serif; font-variant-numeric: tabular-nums; overflow-wrap: anywhere;
}
code, pre { font: 0.87em/1.5 ui-monospace, Menlo, "Liberation Mono", monospace; }
p, small { font-size: 0.85rem; }
.faint, .aside, figcaption, small, th, .legend, .fold > summary { color: var(--faint); }
.good { color: var(--good); }
.notable { color: var(--notable); }
.bad { color: var(--bad); }
summary, label { cursor: pointer; }

header { display: flex; flex-wrap: wrap; gap: 1rem; justify-content: space-between; align-items: center; }
h1 { font-size: 1.6rem; letter-spacing: -0.02em; }
h1 span { color: var(--faint); font-weight: 400; }
fieldset { display: flex; padding: 3px; border: 1px solid var(--rule); border-radius: 2rem; }
label { padding: 0.15rem 0.8rem; border-radius: 2rem; color: var(--faint); font-size: 0.8rem; }
label input { position: absolute; opacity: 0; }
label:has(:checked) { background: var(--rule); color: var(--ink); }
label:has(:focus-visible) { outline: 2px solid var(--faint); }

nav, section { background: var(--card); border: 1px solid var(--rule); border-radius: 10px; }
nav { display: grid; grid-template-columns: repeat(auto-fit, minmax(8.5rem, 1fr)); margin: 1.5rem 0 1rem; padding: 0.3rem; }
nav a { display: grid; align-content: start; padding: 0.7rem 0.4rem 0.7rem 0.95rem; border-radius: 7px; color: inherit; text-decoration: none; }
nav a:hover { background: var(--page); }
nav span { font-size: 0.85rem; }
nav small { font-size: 0.8rem; }
nav b { font-size: 1.55rem; font-weight: 600; letter-spacing: -0.02em; }

main { display: grid; gap: 1rem; grid-template-columns: repeat(auto-fit, minmax(min(28rem, 100%), 1fr)); }
section { min-width: 0; padding: 1.1rem 1.25rem; }
section > p, .fold > p { margin-top: 0.5rem; }
#plan, #sessions { grid-column: 1 / -1; }
h2 { margin-bottom: 0.7rem; font-size: 1rem; font-weight: 600; }
figcaption { float: right; margin-top: -2.05rem; max-width: 70%; overflow: hidden; white-space: nowrap; text-overflow: ellipsis; font-size: 0.8rem; }

svg { display: block; width: 100%; }
svg line { stroke: var(--rule); }
svg text { fill: var(--faint); font-size: 11px; }
svg rect { fill: currentColor; }
svg circle { fill: none; stroke: var(--notable); }
svg g:hover { opacity: 0.75; }
.legend { display: flex; flex-wrap: wrap; gap: 0.2rem 1rem; margin: 0.5rem 0; padding: 0; font-size: 0.8rem; }
.legend:empty { display: none; }
.legend li { display: flex; gap: 0.4rem; align-items: center; }
.legend i { width: 9px; height: 9px; border-radius: 2px; background: currentColor; }
.legend .ring { border: 1px solid var(--notable); border-radius: 50%; background: none; }
.legend b { color: var(--ink); }

.entry { border-top: 1px solid var(--rule); }
.entry > summary { display: flex; gap: 0.75rem; align-items: baseline; padding: 0.5rem 0; font-size: 0.9rem; }
.entry > summary::-webkit-details-marker { display: none; }
.entry > summary:hover .aside { color: var(--ink); }
.tag {
  flex: none; width: 5.4rem; border-radius: 1rem; font-size: 0.75rem; line-height: 1.7; text-align: center;
  background: color-mix(in srgb, currentColor 11%, transparent);
}
.tag.plain { color: var(--faint); }
.line { flex: 1; min-width: 0; }
.line code, .line q, .line small { display: -webkit-box; -webkit-box-orient: vertical; -webkit-line-clamp: 2; overflow: hidden; }
.runs { margin-left: 0.6rem; }
.runs i { display: inline-block; width: 4px; height: 8px; margin-right: 2px; border-radius: 1px; background: currentColor; }
.runs .bad { height: 12px; }
.aside { flex: none; font-size: 0.8rem; }
.more { display: grid; gap: 0.4rem; padding-bottom: 0.7rem; }
pre { padding: 0.7rem 0.85rem; border-radius: 7px; background: var(--page); white-space: pre-wrap; }
.fold > summary { padding: 0.3rem 0; font-size: 0.8rem; }

table { width: 100%; margin: 0.6rem 0; border-collapse: collapse; font-size: 0.85rem; }
th { font-weight: 500; }
th, td { padding: 0.25rem 0; border-bottom: 1px solid var(--rule); text-align: left; }
th + th, td + td { width: 20%; padding-left: 0.75rem; text-align: right; white-space: nowrap; }

@media (max-width: 34rem) {
  body { padding: 1.25rem 0.75rem; }
  svg text { font-size: 16px; }
  .entry > summary { flex-wrap: wrap; justify-content: space-between; gap: 0.25rem; }
  .line { flex-basis: 100%; order: 1; }
}
"#;
