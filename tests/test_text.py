import unicodedata

from grader.text import file_stem, file_stems, normalized


def test_a_long_run_of_accents_is_normalized_in_parts_and_none_is_lost():
    above, below = "\u0301" * 100, "\u0323" * 100
    assert normalized("NFD", f"é {above}{below}") == f"e\u0301 {above}{below}"
    ordinary = "Δεί\u0301γμα " + "─" * 250 + " Joa\u0303o"
    assert normalized("NFC", ordinary) == unicodedata.normalize("NFC", ordinary)


def test_an_id_is_its_files_name_unless_it_collides_or_is_unsafe():
    plain, hashed = ["S2", "s1", "ana.silva@x.org", "Ελένη"], ["S1", "../up", "Nul.txt", "dot.", "é", "É"]
    assert file_stems(plain + hashed) == {id: id for id in plain} | {id: file_stem(id) for id in hashed}
