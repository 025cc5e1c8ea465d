"""From sightings to fixes."""

from collections.abc import Mapping, Sequence

from rewriters.analysis import Analysis
from rewriters.files.env_files import is_private_env_file
from rewriters.files.kinds import says_it_is_generated
from rewriters.languages.choose import dialect_of
from rewriters.languages.nodes import Node
from rewriters.options import Progress
from rewriters.plan import grouping, target
from rewriters.plan.dependents.checks import Linker
from rewriters.plan.draft import Draft, Use
from rewriters.plan.parameters.planning import RequestPlanner
from rewriters.plan.parameters.rulings import Rulings
from rewriters.plan.unseen import UnseenRequests
from rewriters.plan.verify import verify
from rewriters.scan.sighting import Sighting
from rewriters.wording import some


class Planner:
    def __init__(self, analysis: Analysis, sightings: Sequence[Sighting]) -> None:
        self._analysis = analysis
        self._rulings = Rulings(analysis)
        self._requests = RequestPlanner(analysis, sightings, self._rulings)
        self._unseen = UnseenRequests(analysis, self._rulings)
        self._linker = Linker(analysis, sightings, self._rulings)

    def plan(self, wanted: Sequence[Use], progress: Progress) -> list[Draft]:
        alone = [Draft([use], obstacles=list(target.obstacles(use, self._analysis))) for use in wanted]
        drafts = [draft for draft in alone if draft.obstacles]
        groups = grouping.group(
            [draft.uses[0] for draft in alone if not draft.obstacles], self._rulings, self._analysis
        )
        moving = {use.sighting.node: use.whole_texts[1] for uses in groups for use in uses}
        for done, uses in enumerate(groups):
            progress("Planning fixes", done, len(groups))
            try:
                drafts.append(self._draft(uses, moving))
            except Exception as error:  # one fix must never stop the others
                reason = f"Working out this fix failed ({type(error).__name__}). Make the change by hand."
                drafts.append(Draft(uses, obstacles=[reason]))
        self._unseen.warn_of_clashes(drafts)
        progress("Checking the result", 0, 1)
        verify(drafts, self._analysis)
        for draft in drafts:
            draft.notes += [note for use in draft.uses for note in target.notes(use, self._analysis)]
        return drafts

    def _draft(self, uses: list[Use], moving: Mapping[Node, str]) -> Draft:
        draft = Draft(uses)
        for use in uses:
            sighting = use.sighting
            if use.target and use.new_text:
                before, after = sighting.frame or ("", "")
                text, span = before + use.new_text + after, (sighting.start, sighting.end)
                if not sighting.is_default:  # that one is a parameter to add
                    draft.edits.append(dialect_of(sighting.document).replace_text(sighting.node, *span, text, use.why))
                draft.doubts += [*target.doubts(use, use.target, self._analysis), *self._unseen.doubts(use)]
            draft.by_hand += target.by_hand(use)
            for variable in grouping.variables_of(use, self._analysis):
                if variable.isupper() and not is_private_env_file(sighting.document.path):
                    draft.by_hand.append(
                        f"Wherever {variable} is set to {use.old_text} outside this repository, set it to"
                        f" {use.new_text}."
                    )
        self._requests.plan(draft)
        if not draft.obstacles:
            self._linker.link(draft, moving)
        if excluded := [edit.path for edit in draft.edits if edit.path in self._analysis.project.excluded]:
            draft.obstacles.append(f"The fix has to change {some(excluded)}, which is excluded from the scan.")
        if generated := [path for path in dict.fromkeys(edit.path for edit in draft.edits) if self._is_generated(path)]:
            draft.doubts.append(
                f"{some(generated)} says that it is generated. Change its source too, or the edit is lost."
            )
        return draft

    def _is_generated(self, path: str) -> bool:
        source = self._analysis.project.source(path)
        return source is not None and says_it_is_generated(source.utf8)
