"""`@record`, our frozen dataclass."""

from dataclasses import field, replace

from registry.records import record


@record
class Price:
    model: str
    dollars: float = 0.0
    source: str = field(default="", compare=False, repr=False)


@record
class Limit:
    model: str
    dollars: float = 0.0


def test_records_with_equal_fields_are_one_key():
    assert {Price("a", 1): "first", Price("a", 1): "second", Price("a", 2): "third"} == {
        Price("a", 1): "second",
        Price("a", 2): "third",
    }


def test_a_record_equals_only_its_own_class():
    assert Price("a", 1) != Limit("a", 1)
    assert Price("a", 1) != ("a", 1)


def test_a_field_can_be_left_out_of_comparing_and_printing():
    assert len({Price("a", source="page"), Price("a", source="feed")}) == 1
    assert repr(Price("a", source="page")) == "Price(model='a', dollars=0.0)"


def test_replace_makes_a_changed_copy():
    price = Price("a", 1)
    assert (replace(price, dollars=2), price) == (Price("a", 2), Price("a", 1))


def test_a_record_keeps_its_own_methods():
    @record
    class Named:
        name: str

        def __repr__(self):
            return self.name

    assert repr(Named("a")) == "a"


def test_a_record_needs_no_fields():
    @record
    class Nothing:
        pass

    assert len({Nothing(), Nothing()}) == 1
