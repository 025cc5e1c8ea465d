"""The sets of codes that are treated alike."""

from rewriters.diagnostics.codes import Code

# Doubts that name something which must be done, and not only checked.
KNOWN_WORK = frozenset(
    [
        Code.APPLIED_IN_PART,
        Code.INDEX_TO_REBUILD,
        Code.DEPLOYMENT_CHOSEN,
        Code.GEOGRAPHY_CHOSEN,
        Code.MAKE_MIGRATIONS,
        Code.SMALL_CAP,
        Code.REPLY_SHAPE,
        Code.CHANGES_NEEDED,
        Code.CHANGE_NEEDED,
        Code.SDK_TOO_OLD,
        Code.VARIABLE_UNUSED,
        Code.TYPE_NOT_COVERED,
        Code.ROW_MISSING,
        Code.VALUE_TOO_LONG,
        Code.RECORDING_STALE,
        Code.GENERATED_FILE,
        Code.OTHER_PROVIDER,
        Code.PARAMETER_NOT_WRITABLE,
        Code.CAP_ABOVE_LIMIT,
        Code.CHOICE_MISSING,
        Code.COMPARISON_FLIPS,
        Code.ROW_KEEPS_FIGURES,
        Code.PRICE_STALE,
    ]
)

# Blockers that say that a request's edit would break other code.
HARMS_OTHER_CODE = frozenset(
    [
        Code.SHARED_CALL,
        Code.SHARED_OPTIONS,
        Code.OPTIONS_KEY_READ,
        Code.OPTIONS_TYPED,
        Code.OPTIONS_IN_CONFIG,
    ]
)

# Blockers that a person can settle on the branch, once the rest of the fix is made.
CAN_WAIT = HARMS_OTHER_CODE | {
    Code.NEEDS_PORT,
    Code.PARAMETER_REJECTED,
    Code.PREFILL,
    Code.FORCED_TOOL,
    Code.TOOL_HISTORY,
    Code.LOCATION,
    Code.SMALL_CAP,
    Code.SHARED_CALL_STARVES,
    Code.PARAMETER_NOT_WRITABLE,
    Code.LIBRARY_CANNOT_SEND,
    Code.SDK_TOO_NEW,
}

# Finishing touches. Alone, one makes a fix `review`. Beside a graver doubt, it is a to-do.
FOLLOW_UPS = frozenset(
    [
        Code.ROW_KEEPS_FIGURES,
        Code.COMPARISON_MOVED,
        Code.COMPARISON_WIDENED,
        Code.LIST_EXTENDED,
        Code.ROW_ADDED,
        Code.CHOICE_ADDED,
        Code.PRICE_CHANGED,
        Code.PICKER_CHANGED,
        Code.ID_JOINED,
        Code.NAMED_AFTER_MODEL,
        Code.TEST_REWRITTEN,
    ]
)

# These ask a person to check an edit, or tell of one, so a manual fix leaves them out.
ABOUT_AN_EDIT = frozenset(
    [
        Code.COMPARISON_MOVED,
        Code.COMPARISON_WIDENED,
        Code.LIST_EXTENDED,
        Code.ROW_ADDED,
        Code.CHOICE_ADDED,
        Code.ID_JOINED,
        Code.CONSTANT_REPLACED,
        Code.TEST_REWRITTEN,
        Code.TOKENIZER_SHARED,
        Code.TOKENIZER_STAND_IN,
        Code.TOKEN_COUNT_APPROXIMATE,
        Code.PARAMETER_IGNORED,
        Code.SIDE_EFFECT_REMOVED,
        Code.ENUM_VALUE,
        Code.PIN_RAISED,
        Code.LOCATION_CHOSEN,
        Code.REFRESH_LOCK,
        Code.GUARDED,
        Code.CHANGE_IS_SHARED,
        Code.BEHAVIOUR_CHANGES,
        Code.REASONING_LEFT_ON,
    ]
)

# These hold wherever the model or API is used, so their sentences name no place.
ABOUT_THE_MODEL = frozenset(
    [
        Code.API_RETIRED,
        Code.MIGRATION_GUIDE,
        Code.EMBEDDING,
        Code.FINE_TUNE,
        Code.DEPLOYMENT_NAME,
        Code.STORED_DEFAULT,
        Code.LOCAL_SERVER,
        Code.NO_SUCCESSOR,
        Code.TARGET_RETIRED,
        Code.TARGET_NOT_ON_PLATFORM,
        Code.INFERENCE_PROFILE,
        Code.TARGET_UNKNOWN,
        Code.TARGET_RETIRING,
        Code.OTHER_PROVIDER,
        Code.GATEWAY,
        Code.SET_VARIABLE,
        Code.BEHAVIOUR_CHANGES,
        Code.POLICY_ELSEWHERE,
        Code.SUCCESSOR_UNCONFIRMED,
        Code.ABOUT_THE_MODEL,
        Code.SNAPSHOT_UNKNOWN,
        Code.LOCKED_VERSION,
        Code.ONLY_ID_IN_TEST,
        Code.ONLY_ID_IN_TEXT,
    ]
)

_LOST = (Code.SEARCH_LIMIT, Code.UNTRACED_REQUEST, Code.UNKNOWN_CALLEE, Code.VALUE_LOST)
# For each code, the more serious codes that already make its point.
SAID_BY = {
    Code.UNKNOWN_CALLEE: _LOST[:2],
    Code.VALUE_LOST: _LOST[:3],
    Code.MATCHED_BY_NAME: _LOST,
    Code.TOO_MANY_REQUESTS: _LOST,
    Code.REQUEST_BY_NAME: (Code.CHANGE_NEEDED, Code.CHANGE_MAY_BE_NEEDED, *_LOST),
    Code.MAKE_MIGRATIONS: (Code.STORED_DEFAULT,),
    Code.REQUEST_UNSEEN: (
        Code.STORED_DEFAULT,
        Code.CHANGE_NEEDED,
        Code.CHANGE_MAY_BE_NEEDED,
        Code.PRESUMED_USE,
        Code.MATCHED_BY_NAME,
        Code.TOO_MANY_REQUESTS,
        Code.REQUEST_BY_NAME,
        *_LOST,
    ),
    Code.OTHER_HOST: (Code.OTHER_PLATFORM,),
    Code.PARAMETER_ELSEWHERE: (Code.UNSEEN_OPTIONS,),
    Code.SHARED_CALL_CHANGES: (Code.SHARED_CALL,),
    Code.OPTIONS_READ_WHOLE: (Code.SHARED_OPTIONS,),
    Code.LEFT_BEHIND: (Code.COMPARISON_FLIPS, Code.ROW_MISSING, Code.CHOICE_MISSING),
    Code.COMPARISON_UNCLEAR: (Code.COMPARISON_FLIPS, Code.ROW_MISSING, Code.LEFT_BEHIND),
    Code.MODELS_MERGE: (Code.KEYS_COLLIDE,),
    Code.MOCK_EXPECTS_OLD: (Code.TEST_EXPECTS_OLD,),
}
