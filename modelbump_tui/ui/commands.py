"""Everything that the review screen can do. Its keys, its key bar, the help and the palette all come from here."""

from dataclasses import dataclass, replace

from textual.binding import Binding


@dataclass(frozen=True)
class Command:
    keys: str  # as Textual names them
    shown: str
    action: str
    title: str
    hint: str = ""  # for the key bar
    rank: int = 0  # where the key bar is short of room, the highest goes first

    @property
    def binding(self) -> Binding:
        """Priority keeps keys in order (see typing_ahead), but Ctrl-D and Ctrl-U must stay a text field's own."""
        return Binding(
            self.keys, self.action, show=False, priority="ctrl+d" not in self.keys and "ctrl+u" not in self.keys
        )


SECTIONS = {
    "Decide": (
        Command("y", "y", "accept", "Accept this fix and go to the next", "accept"),
        Command("n", "n", "skip", "Skip this fix and go to the next", "skip"),
        Command("a", "a", "accept_model", "Accept this model's undecided fixes", "this model", 2),
        Command("A", "A", "accept_safe", "Accept every undecided safe fix", "all safe"),
        Command("t", "t", "target", "Choose another target model", "target"),
        Command("R", "R", "remedies", "Answer a question, choose a remedy, or apply in part"),
        Command("e", "e", "edit", "Open the editor at the place shown, then scan again", "edit", 2),
        Command("i", "i", "ignore", "Ignore for a time or for good, or stop", "ignore", 3),
        Command("m", "m", "mark_in_use", "This is in use: move it, or take that back"),
        Command("E", "E", "edit_env", "Edit an ignored .env file in place"),
        Command("o", "o", "offer", "Offer edits to tests, comments and docs"),
        Command("space", "Space", "toggle_row", "Accept this fix or take that back"),
        Command("u", "u", "undo", "Undo the last decision", "undo", 2),
    ),
    "Diagnostics": (
        Command("w", "w", "step_place(1)", "Walk to the next place of this fix's diagnostics", "walk"),
        Command("W", "W", "step_place(-1)", "Walk back to the previous place"),
        Command("greater_than_sign", ">", "step_diagnostic(1)", "Next diagnostic, past this one's other places"),
        Command("less_than_sign", "<", "step_diagnostic(-1)", "Previous diagnostic"),
        Command("x", "x", "explain", "Explain this diagnostic and the fix's assumptions", "explain", 1),
    ),
    "Find": (
        Command("slash", "/", "search", "Filter by text", "filter", 1),
        Command("d", "d", "cycle('severity')", "Filter by severity, or deadline"),
        Command("s", "s", "cycle('safety')", "Filter by safety"),
        Command("r", "r", "cycle('role')", "Filter by role"),
        Command("escape", "Esc", "clear_filter", "Go back to the diff, or clear the filters"),
        Command("z", "z", "fold_all", "Fold or unfold every group"),
    ),
    "Read": (
        Command("right_square_bracket", "]", "step_file(1)", "Next file of this fix"),
        Command("left_square_bracket", "[", "step_file(-1)", "Previous file of this fix"),
        Command("J,shift+down,ctrl+d", "J", "scroll_preview(1)", "Scroll the preview down"),
        Command("K,shift+up,ctrl+u", "K", "scroll_preview(-1)", "Scroll the preview up"),
        Command("plus,equals_sign", "+", "context(1)", "Show more context"),
        Command("minus", "-", "context(-1)", "Show less context"),
        Command("v", "v", "split", "Unified or side-by-side diff"),
        Command("f", "f", "zoom", "Full-size preview, on or off"),
        Command("T", "T", "app.switch_theme", "Light or dark theme"),
    ),
    "Finish": (
        Command("c", "c", "commit", "See the commits, then make the branch", "commit"),
        Command("colon,ctrl+p", ":", "palette", "Search all commands", "commands", 4),
        Command("question_mark", "?", "help", "Help", "help"),
        Command("q", "q", "app.leave", "Quit without committing", "quit"),
    ),
}
COMMANDS = tuple(command for section in SECTIONS.values() for command in section)

_BY_KEY = {command.shown: command for command in COMMANDS}
# The key bar while the preview is on a diagnostic's place: a key, its hint and its rank.
_WALKING = (
    *(("w", "next", 0), ("W", "back", 0), (">", "next diagnostic", 1), ("<", "previous", 3)),
    *(("e", "edit here", 0), ("x", "explain", 0), ("Esc", "diff", 0)),
    *(("y", "accept", 2), ("n", "skip", 2), ("?", "help", 0), ("q", "quit", 2)),
)
WALKING_COMMANDS = tuple(replace(_BY_KEY[key], hint=hint, rank=rank) for key, hint, rank in _WALKING)
