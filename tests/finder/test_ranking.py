from grader.finder.ranking import Form, Signs, joint_first, ranked


def test_a_sign_outweighs_all_those_below_it():
    signs = {
        "large": Signs(is_in_the_folder=True, size=9000),
        "named": Signs(has_the_name=True),
        "loose": Signs(form=Form.LOOSE_SOURCES, has_the_name=True),
        "reads": Signs(mentions_the_input=True, form=Form.LOOSE_SOURCES),
    }
    assert ranked(signs.items()) == ["reads", "named", "large", "loose"]


def test_equals_keep_their_order_and_a_path_counts_at_its_best():
    assert ranked([("b", Signs()), ("c", Signs()), ("a", Signs()), ("c", Signs(size=1))]) == ["c", "b", "a"]
    assert joint_first([("b", Signs(size=1)), ("c", Signs()), ("a", Signs(size=1))]) == ["b", "a"]
    assert joint_first([]) == []
