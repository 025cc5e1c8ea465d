"""Compares a JSON report with one that an earlier release wrote."""


def assert_keeps_the_shape(old, new):
    assert type(new) is type(old)
    if isinstance(old, dict):
        for key, value in old.items():
            assert_keeps_the_shape(value, new[key])
    elif isinstance(old, list) and old:
        assert {type(one) for one in new} == {type(one) for one in old}
