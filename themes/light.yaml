version: 1
dark: false
colours:
  background: "#fcfbf8"
  surface: "#eceae3"
  border: "#b3b0a6"
  text: "#24272e"
  muted: "#5b606d"
  accent: "#1d55c4"
  code: "#0a6569"
  added: "#17692b"
  removed: "#b3202b"
  warning: "#855000"
  selection: "#dbe5fa"
  added_background: "#e3f4e3"
  removed_background: "#fce7e6"
