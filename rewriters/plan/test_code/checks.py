"""The checks that keep the repository's tests passing."""

from rewriters.analysis import Analysis
from rewriters.plan.dependents.old_id_index import OldIdIndex
from rewriters.plan.draft import Draft
from rewriters.plan.parameters.rulings import Rulings
from rewriters.plan.test_code import captured_calls, expected_calls, mocks
from rewriters.plan.test_code.expected_defaults import ExpectedDefaults, is_in_a_linked_test
from rewriters.plan.test_code.expected_values import StaleTests
from rewriters.plan.test_code.recordings import Replays
from rewriters.plan.test_code.test_files import Suite


class TestChecks:
    def __init__(self, analysis: Analysis, old_ids: OldIdIndex, rulings: Rulings) -> None:
        self._analysis = analysis
        self._old_ids = old_ids
        self._rulings = rulings
        self._suite = Suite(analysis.project)
        self._stale = StaleTests(analysis, self._suite)
        self._replays = Replays(analysis)

    def check(self, draft: Draft) -> None:
        for use in draft.one_use_per_move:
            others = [one for one in self._old_ids.others(use.old_text) if not is_in_a_linked_test(one)]
            if len(others) < len(self._old_ids.others(use.old_text)):
                ExpectedDefaults(draft, use, self._old_ids).update()
            captured_calls.update(draft, use, others, self._analysis, self._rulings)
            expected_calls.update(draft, use, others, self._analysis, self._rulings)
            draft.add(use, self._stale.doubts(draft, use, others))
            draft.add(use, self._replays.doubts(draft, use, self._old_ids.others(use.old_text)))
        self.check_requests(draft)

    def check_requests(self, draft: Draft) -> None:
        draft.diagnostics += mocks.doubts(draft, self._rulings, self._suite)
