"""The main screen and the dialogs. They draw the state, and say what is selected."""
