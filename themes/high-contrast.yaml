version: 1
dark: true
colours:
  background: "#000000"
  surface: "#1c1c1c"
  border: "#bcbcbc"
  text: "#ffffff"
  muted: "#d0d0d0"
  accent: "#ffff00"
  code: "#00ffff"
  added: "#5fff5f"
  removed: "#ffa0a0"
  warning: "#ffc040"
  selection: "#0000af"
  added_background: "#002400"
  removed_background: "#330000"
