# The terminal's own colours, so it suits a dark or a light one.
version: 1
colours:
  background: default
  surface: default
  border: default
  text: default
  muted: dim
  accent: cyan
  code: magenta
  added: green
  removed: red
  warning: yellow
  selection: reverse
  added_background: default
  removed_background: default
