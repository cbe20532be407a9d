version: 1
dark: true
colours:
  background: "#15171e"
  surface: "#232734"
  border: "#464d63"
  text: "#d9deeb"
  muted: "#939cb5"
  accent: "#82aaff"
  code: "#7fd6d0"
  added: "#9bdc8c"
  removed: "#ff9494"
  warning: "#f2c572"
  selection: "#2b3654"
  added_background: "#18291e"
  removed_background: "#321d22"
