"""A run compared with a file, as people save one."""
import gzip
import json
import subprocess

import pytest

LAST = 5000


@pytest.fixture(scope="module")
def run(binary, tmp_path_factory):
    folder = tmp_path_factory.mktemp("runs") / "grundy"
    subprocess.run([binary, "run", "grundy", "--to", str(LAST), "--threads", "1", "--out", folder], check=True)
    return folder


@pytest.fixture(scope="module")
def values(binary):
    return json.loads("[" + subprocess.check_output([binary, "values", "grundy", "--to", str(LAST)], text=True) + "]")


@pytest.fixture
def compare(grundy, run, tmp_path):
    def call(content, *arguments, code=0):
        (tmp_path / "other").write_bytes(content if isinstance(content, bytes) else content.encode())
        return grundy("compare", run, "other", *arguments, code=code)
    return call


def table(row, head=""):
    return lambda values: head + "".join(row.format(n=n, g=g) for n, g in enumerate(values))


def saved(form, encoding):
    return lambda values: form(values).encode(encoding)


def wrapped(values, between, width, end):
    return end.join(between.join(map(str, values[first:first + width])) for first in range(0, len(values), width))


def labelled_rows(values, label, between):
    return "".join(label.format(first) + between.join(map(str, values[first:first + 12])) + "\n"
                   for first in range(0, len(values), 12))


CSV = table("{n},{g}\r\n", "heap,value\r\n")
TABLES = {
    "b-file": table("{n} {g}\n"),
    "comments": table("{n} {g}  # a note, with a comma\n\n", "# A002188\n% one; two\n// 1 2\n"),
    "aligned": table("{n:8}\t {g:4} \n", "heap size   Grundy value\n"),
    "crlf": CSV,
    "cr": table("{n},{g}\r"),
    "bom": saved(table("{n},{g}\n"), "utf-8-sig"),
    "utf-16": saved(table("{n}\t{g}\r\n", "n\tG(n)\r\n"), "utf-16"),
    "utf-32": saved(CSV, "utf-32"),
    "windows-1252": saved(table("{n};{g}\r\n", "Größe;Wert\r\n"), "cp1252"),
    "utf-16, big-endian": saved(table("{n},{g}\n", "\ufeff"), "utf-16-be"),
    "gzipped utf-16": lambda values: gzip.compress(CSV(values).encode("utf-16")),
    "decimal commas": table("{n},00;{g},00\n"),
    "titles with numbers": table("{n} {g}\n", "Grundy's Game (A002188), heaps 0 to 5000\nComputed by us in 2026\n"),
    "details above a header": table("{n},{g}\n", "Rows,5001\nExported 31 January 2026\n\nheap,value\n"),
    "columns as R names them": table("{n},{g}\n", '"V1","V2"\n'),
    "notes without digits": table("{n} {g} (a note)\n"),
    "equations": table("G({n}) = {g}\n", "Grundy's Game\n"),
    "equations on one line": table("a[{n}]={g}, "),
    "gzip": lambda values: gzip.compress(CSV(values).encode()),
    "sep=": table("{n}:{g}\n", "sep=:\n"),
    "quotes": table('"{n}","{g}","a ""note"",\non two lines"\n', '"heap","value","note"\n'),
    "titles and empty cells": table(",{n},{g},,\n,,,,\n", "Grundy's Game,,,,\n0.77,,,,\n2026-01-31\n,n,a(n),,\n"),
    "swapped columns": table("{g},{n}\n", "Value,Heap\n"),
    "more columns": table("grundy,7,{n},{g}\n", "game,rank,heap size,nim value\n"),
    "pandas": table("9{n},{n},{g}.0\n", ",heap,value\n"),
    "numpy": table("{n:.18e} {g:.18e}\n"),
    "thousands": table('"{n:,}",{g}\n'),
    "no-break spaces": lambda values: table("{n:,};{g}\u00a0\n")(values).replace(",", "\u202f"),
    "colons and stars": table("{n}: *{g}\n"),
    "markdown": table("| {n} | {g} |\n", "| heap | value |\n|---|---|\n"),
    "fenced": lambda values: f"```csv\n{CSV(values)}```\n",
    "row labels": lambda values: labelled_rows(values, "{}+ ", " "),
    "row labels with colons": lambda values: labelled_rows(values, "{}: ", ", "),
    "oeis entry": lambda values: ("Search: id:a000001\n%I A000001\n%S A000001 "
                                  + wrapped(values, ",", 2000, ",\n%T A000001 ")
                                  + "\n%N A000001 Values, 1 by 1.\n%O A000001 0,6\n"),
    "descending": lambda values: "\n".join(table("{n} {g}\n")(values).splitlines()[::-1]),
    "joined files": lambda values: CSV(values).replace("\n99,", "\n\ufeffheap,value\r\n99,") + "\x1a",
}
LISTS = {
    "one line": lambda values: ", ".join(map(str, values)),
    "blanks": lambda values: " ".join(map(str, values)) + " ...\n",
    "semicolons": lambda values: ";".join(map(str, values)) + ";\r\n",
    "wrapped": lambda values: "# from heap 0\n" + wrapped(values, ", ", 20, ",\n") + ".\n",
    "wrapped at tabs": lambda values: wrapped(values, "\t", 12, "\n"),
    "counted rows": table("{n},{g},1\n", "number,value,count\n"),
    "label": lambda values: "first values: " + " ".join(map(str, values)),
    "label and wrapped": lambda values: "G(n) = " + wrapped(values, ", ", 20, ",\n"),
    "oeis terms": lambda values: "%S " + wrapped(values, ",", 2600, ",\r\n%U "),
    "column": table("{g}\n", "value\n"),
    "row numbers": table('"1{n}",{g}\n', '"","x"\n'),
    "a code as its label": lambda values: "0.77: " + " ".join(map(str, values)),
    "an array of C": lambda values: "int g[5001] = {" + ", ".join(map(str, values)) + "};",
    "pasted output": lambda values: "Out[3]= {" + ", ".join(map(str, values)) + "}",
    "json with a last comma": lambda values: '{"values": [' + table("{g}, // one more\n")(values) + '],}\n// end',
    "python": lambda values: f"G = {values}\n",
    "mathematica": lambda values: "{" + wrapped(values, ",", 30, ",\n ") + "};",
    "json": lambda values: json.dumps(values, indent=1),
    "indented json": lambda values: json.dumps({"heaps": [7], "values": values, "last_heap": LAST}, indent=2),
    "json of floats": lambda values: json.dumps({"values": [float(value) for value in values]}),
    "json of texts": lambda values: json.dumps({"note": 'the "values": [1]', "values": [str(each) for each in values]}),
    "nested json": lambda values: json.dumps({"table": "values", "heaps": [7], "data": {"values": values}}),
    "json with NaN": lambda values: json.dumps({"rate": float("nan"), "kinds": ["values", [7]], "values": values}),
    "json with another first heap": lambda values: json.dumps({"about": {"first_heap": 1}, "values": values}),
    "json with comments": lambda values: '{"values": [ // from 0\n' + wrapped(values, ", ", 20, ",\n") + ",\n]}",
    "json in latin-1": saved(lambda values: f'{{"title": "Größe", "values": {values}}}', "latin-1"),
    "json in utf-16": saved(lambda values: json.dumps({"values": values}), "utf-16"),
}


@pytest.mark.parametrize("name", [*TABLES, *LISTS])
def test_each_form_is_read_to_its_last_value(compare, values, name):
    form, arguments = (TABLES[name], []) if name in TABLES else (LISTS[name], ["--from", 0])
    result = json.loads(compare(form(values[:-1] + [999]), "--json", *arguments, code=1).stdout)
    del result["line"]
    assert result == {"equal": False, "first_heap": 0, "last_heap": LAST, "shared": LAST + 1, "unchecked": 0,
                      "first_difference": LAST, "value": values[-1], "other_value": 999, "by_signature": 0,
                      "differing_from": None, "differing_to": None}


@pytest.mark.parametrize("name", ["one line", "column", "row numbers"])
def test_a_list_needs_its_first_heap(compare, values, name):
    assert "fit --from 1" in compare(LISTS[name](values[1:]), code=2).stderr
    assert f"heaps 1..{LAST}" in compare(LISTS[name](values[1:]), "--from", 1).stdout


@pytest.mark.parametrize("name", ["v.json", "v.csv", "v.txt"])
def test_an_export_states_its_heaps(grundy, run, name):
    grundy("export", run, "values", "--from", 77, "-o", name)
    assert grundy("compare", run, name).stdout == f"Equal: {LAST - 76} values of heaps 77..{LAST}.\n"


def test_the_least_heap_that_differs_is_named(compare):
    assert compare("# x\n9 7\n3 1\n5 4\n6 6\n", code=1).stdout.endswith("has 2, other has 4 (line 4).\n")
    assert "Equal: 1 value" in compare("9 7\n3 1\n2 5\n", "--from", 3, "--to", 8).stdout


def test_json_names_the_line_of_a_difference(compare):
    listed = json.dumps({"rate": float("nan"), "first_heap": 3, "values": [1, 0, 7, 1]}, indent=1)
    assert compare(listed, code=1).stdout.endswith("other has 7 (line 7).\n")
    assert compare(listed.replace("\n", "\r"), code=1).stdout.endswith("other has 7 (line 7).\n")
    assert compare(f"// a note\n```json\n{listed}\n```\n", code=1).stdout.endswith("other has 7 (line 9).\n")


def test_it_says_what_was_left_out(compare):
    assert compare(f"3 1\n5 2\n{LAST + 1} 0\n").stdout.startswith(
        "Equal: 2 values, with gaps, among heaps 3..5.\nNot checked: 1 more")


@pytest.mark.parametrize("content, cause", [
    ("", "no values"), ("heap,value\n", "no values"), ("heap\n0\n1\n", "--table zeros"),
    ("0 x\n1 0\n", 'line 1: the value "x"'), ("0 0\r\n1 0\r\nTotal 0", 'line 3: the heap "Total"'),
    ("0,0\n1,\n", "line 2: a value is missing"), ("0,,1,0", "a value is missing"), ("0\n#N/A\n0\n", "line 2"),
    ("0 0\n1 -1\n", "whole number"), ("0 0\n1 0.5\n", "whole number"), ("0 4294967296\n", "limit"),
    ("0 0\n99999999999999999999 0\n", "too large"), ("0,0\n1.23457E+11,0\n", "rounded"),
    ("5;2\n2.000;1\n", "thousands"), ("999,1\n1,000,2\n", 'line 2: "2" stands outside'),
    ("0,0,7\n1,0,7\n2,0,7\n3,1,7\n", "header"),
    ("0 0\n0 1\n0 2\n1 3\n", "header"), ("heap,value,value\n0,0,0\n", "several columns"),
    ("A002188 has 0, 0, 0, 1,\n0, 2, 1\n", "--skip 1"), ("(0, 0), (1, 0)", "end of the list"),
    ('0,0\n1,"0\n', "line 2: a quote"), (f"{LAST + 1} 0\n", "as far as the run goes"),
    ("NaN;0\n1;0\n2;0\n", 'line 1: "NaN 0" could be a row'),
    (",0\n1,0\n2,0\n", "line 2: several cells stand below one"),
    ('{"values": [0, 0', "cut short"), ('{"values": [0,\n0 0]}', "line 2: the JSON is malformed"),
    ('{"values": [0, null]}', 'the value "null"'), ('{"values": [[0, 0], [1, 0]]}', 'the value "["'),
    ('{"first_heap": 007, "values": [0]}', "malformed"), ('{"first_heap": -1, "values": [0]}', 'the heap "-1"'),
    ('{"heaps": [0, 1]}', 'no values'), ('{"sample": {"values": [0]}, "values": [0, 9]}', "several lists"),
    ('{"first_heap": [1, 5], "values": [0]}', 'the heap "["'), ('{"values": [[0, 0,], [9]]}', 'the value "["'),
    ("0 0\n1 00".encode("utf-16")[:-1], "line 2: the value"), ("0 0\n".encode("utf-16-be"), "byte-order mark"),
    ("0,000;0,000\n1,000;0,000\n", "decimals"), ("0: 0 (a note)\n", 'the value "(a"'),
    ("n: 0 1 2 3\nG: 0 0 0 1\n", 'line 2: the value "G:"'),
    ("| 0 | 1 | 2 |\n|---|---|---|\n| 0 | 0 | 0 |\n", 'line 2: the value "---"'),
    ("0 no value\n1 0 note\n2 0 note\n", 'line 1: the value "no"'),
    ("0+ 0 0 0\n1 0 2\n", "line 2: the heap is missing"),
    ("%S A1 0,0\n%S A2 0,1\n", "second entry"), ("value,count\n0,4\n1,1\n", "--table histogram"),
    ("100 values\n0 0\n1 0\n", "--skip 1"), ('{"zeros": [0, 1]}', "--table"),
    ("[0, 0, 0,", "never closed"), (b"PK\x03\x04", "save it as CSV"), (b"\0\0\0\0\1\0\0\0", "not a text file"),
    (gzip.compress(b"0 0\n1 0\n", mtime=0)[:-5], "cut short")])
def test_what_cannot_be_read_safely_is_refused(compare, content, cause):
    assert cause in compare(content, "--from", 0, code=2).stderr


@pytest.mark.parametrize("header", ["heap,value", "value,heap", "Größe,Wert", "Our values\n\nn,G(n)", ""])
@pytest.mark.parametrize("row", ["n/a,n/a", "-,-", "#REF!,#REF!", "#WERT!,9", "x3,9", "three,9", "3,nine", "3 is 9",
                                 "３,９", "３,9", "٣,٩", "0.5,9", "-3,9", "heap 3 has value 9", "heap=3,value=9",
                                 "3,1,4,9", "3,1,and 4 has 9"])
@pytest.mark.parametrize("place", [0, 1, 2])
def test_a_damaged_row_is_named_wherever_it_stands(compare, header, row, place):
    rows = ["5,2", "6,1"]
    above = [*header.splitlines(), *rows[:place]]
    error = compare("\n".join([*above, row, *rows[place:]]), code=2).stderr
    starts_a_list = (row, place) == ("3,1,4,9", 0) and header in ("", "Größe,Wert")
    assert ("with --from" if starts_a_list else f"line {len(above) + 1}:") in error


@pytest.mark.parametrize("content, line", [
    ("heap,value\nnot known,yet\n5,2\n", 2), ("Größe;Wert\nfehlt\n5;2\n", 2), ("n G(n)\nto do\n5 2\n", 2),
    ("heap size  Grundy value\nto do\n5 2\n", 2), ("Grundy value\nbroken\n0\n0\n", 2), ("NaN\n0\n0\n", 1),
    ("０\n0\n0\n", 1), ("the first value is 9\n0\n0\n", 1), ("5,2\n6,1\nthe rest is lost\n", 3),
    ("3,9\nheap,value\n5,2\n", 2), ("grundy,3,9\ngame,heap,value\ngrundy,5,2\n", 1), (",5,2\n3,6,1\n", 2),
    ('heap,value,note\n4,0,"\n3,9,"\n5,2,\n', 2), ('"# a note",3,9\n5,2\n', 1), ("sep=,3,9\n5,2\n", 1),
    ("```3 9```\n5 2\n", 1), ("G(5) = 2\nG(3) = x\n", 2), ("G(5) = 2\nG(3) =\n", 2), ("G(5) = 2\n9\n", 2),
    ("0: 0 7\n1: 0 7\n", 2), ("[0, 0] 9\n", 1), ("[0, 0]\n[9]\n", 2), ("a = [9], b = [0, 0]", 1),
    ('[{"values": [9]}, {"values": [0, 0]}]', 1), ('{"values": [0]}\n{"values": [9]}\n', 2),
    ('{"values": [0]} 9', 1), ('{\n"values": [0]\n}\n\n# end\n9\n', 6), ('{"values": [0], 9}', 1),
    ('{"values": [0], "more": {\n"values": [9]}}', 2), ('{"values": [0], "values": [9]}', 1),
    ('{"values": [0]\n', 2), ("%S A1 0,0\n3 9\n", 2), ("3 9\n%S A1 0,0\n", 2), ("%S A1 0,0\n%V A1 0,9\n", 2),
    ("%S A1 0,0\n%O A1 0,1\n%O A1 1,1\n", 3), ("%T A1 9,9\n%S A1 0,0\n", 1), ("%S A1 0 9,0\n", 1)])
def test_no_line_with_data_vanishes(compare, content, line):
    assert f"line {line}:" in compare(content, "--from", 0, code=2).stderr


def test_an_entry_of_the_oeis_is_read_past_any_buffer(compare):
    entry = ("# Greetings\n\nSearch: id:a000001\nShowing 1-1 of 1\n\n%I A000001 #3\n%S A000001 1,0,2,\n"
             + "%C A000001 1 note.\n" * 30_000 + "%T A000001 1,9\n%O A000001 3,3\n")
    assert "heap 7:" in compare(entry, code=1).stdout


@pytest.mark.parametrize("first, second", [("G(n)", "a(n)"), ("value", "value2"), ("our value", "nimber")])
def test_no_column_of_values_is_preferred(compare, first, second):
    assert f'"{first}" and "{second}"' in compare(f"n,{first},{second}\n3,1,9\n", code=2).stderr


@pytest.mark.parametrize("content, flags", [
    ("5001 values\n0 0\n1 0\n", "--skip 1"), ("Date: 12, 25, 2026\n0,0\n1,0\n", "--skip 1"),
    ("Set: 1 2 3\n0 0 0 1 0 2\n", "--skip 1"),
    ("6\n0 0 0 1 0 2\n", "--skip 1"), ("6\n0\n0\n0\n1\n0\n2\n", "--skip 1"), ("000102\n", "--digits"),
    ("0001021021021321324304304304123\n", "--digits"), ("00010 21021\n02132 13243\n", "--digits")])
def test_a_file_that_could_be_read_two_ways_needs_its_flag(compare, content, flags):
    assert flags in compare(content, "--from", 0, code=2).stderr
    assert compare(content, "--from", 0, *flags.split()).stdout.startswith("Equal")


def test_digits_may_fill_any_line_and_nothing_else_passes_for_them(grundy, compare):
    grundy("run", "0.77", "--to", 1000, "--out", "kayles")
    digits = "# Kayles\r\n" + grundy("values", "0.77", "--to", 200_000).stdout.replace(", ", "")
    assert "200001 values" in grundy("compare", "kayles", "-", "--from", 0, "--digits", input=digits).stdout
    assert "(line 2)" in compare("000\n107  # a note\n", "--from", 0, "--digits", code=1).stdout
    assert "--skip 1" in compare("4 heaps\n0001\n", "--from", 0, "--digits", code=2).stderr
    assert "heap 0:" in compare("000102", "--from", 0, "--table", "values", code=1).stdout
    assert "5 values" in compare("000 000 000 001 000", "--from", 0).stdout


def test_letters_are_the_digits_from_ten(grundy, compare, values):
    digits = "".join("0123456789abcdefghijklmnopqrstuvwxyz"[value] for value in values[100:200])
    assert max(values[100:200]) > 9 and "--digits" in compare(digits, "--from", 100, code=2).stderr
    for text in (digits, digits.upper(), " ".join(digits)):
        assert "100 values" in compare(text, "--from", 100, "--digits").stdout
    assert "other has 35" in compare("000z", "--from", 0, "--digits", code=1).stdout
    for note in ("the end", "#N/A", "０"):
        assert "line 2:" in compare(f"0001\n{note}\n", "--from", 0, "--digits", code=2).stderr


@pytest.mark.parametrize("shift", [1, -1, 3, -8])
@pytest.mark.parametrize("row", ["{n} {g}\n", "G({n}) = {g}\n"])
def test_a_shift_moves_stated_heaps_and_is_named_where_it_fits(compare, values, shift, row):
    text = "".join(row.format(n=heap - shift, g=values[heap]) for heap in range(10, 100))
    assert f"--shift {shift}\n" in compare(text, code=1).stderr
    assert compare(text, "--shift", shift).stdout == "Equal: 90 values of heaps 10..99.\n"
    assert "heaps 20..30." in compare(text, "--shift", shift, "--from", 20, "--to", 30).stdout
    wrong = text + row.format(n=100 - shift, g=999)
    assert "heap 100:" in compare(wrong, "--shift", shift, code=1).stdout
    assert "--shift" not in compare(wrong, code=1).stderr


def test_a_shift_loses_no_term_in_silence(compare):
    assert "Not checked: 2 in other" in compare("0 7\n1 7\n2 0\n", "--shift", -2).stdout
    far = json.loads(compare(f"0 0\n{2**61} 0\n{2**62} 0\n", "--shift", "-2^61", "--json").stdout)
    assert (far["shared"], far["unchecked"]) == (1, 2)
    assert "no value to compare" in compare(f"{2**62} 0\n", "--shift", "2^61", code=2).stderr
    for shift in ("2^61+1", "-2+1", "one"):
        assert "--shift" in compare("0 0\n", "--shift", shift, code=2).stderr
    assert "--from" in compare("0, 0, 0", "--shift", 1, "--from", 0, code=2).stderr
    assert "no heaps" in compare("0 4\n", "--shift", 1, "--table", "histogram", code=2).stderr


def test_a_shift_moves_the_heaps_of_a_table(compare):
    zeros = "1, 2, 3, 5, 8, 11, 21"
    assert "--shift -1" in compare(zeros, "--table", "zeros", code=1).stderr
    assert "7 rows of the table zeros, for heaps 0..20" in compare(zeros, "--table", "zeros", "--shift", -1).stdout
    assert "Not checked: 1 in" in compare("0, " + zeros, "--table", "zeros", "--shift", -1).stdout
    assert "heaps 3..5" in compare("1 1\n3 2\n", "--table", "records", "--shift", 2).stdout


@pytest.mark.parametrize("form", ["csv", "bfile", "json"])
@pytest.mark.parametrize("name", ["zeros", "records", "rare", "histogram"])
def test_every_table_that_is_exported_is_read_back_and_never_misread(grundy, run, compare, name, form):
    text = grundy("export", run, name, "--format", form).stdout
    assert compare(text, "--table", name, "--to", LAST).stdout.startswith("Equal")
    if name in ("zeros", "histogram") or form == "json":
        assert "--table" in compare(text, code=2).stderr


@pytest.mark.parametrize("name", ["records", "rare"])
@pytest.mark.parametrize("terms", ["heaps", "values"])
def test_a_numbered_b_file_needs_its_terms(grundy, run, compare, name, terms):
    text = grundy("export", run, name, "--terms", terms).stdout
    assert f"--terms {terms}" in compare(text, "--table", name, code=2).stderr
    assert f"Equal: {len(text.splitlines())} rows" in compare(text, "--table", name, "--terms", terms).stdout


@pytest.mark.parametrize("content, flags, expected", [
    ("0, 1, 2, 7, 10", "zeros", (4, 0, None, None)), ("0\n1\n2\n3\n4\n", "zeros", (3, 1, None, 4)),
    ("0, 1, 2, 4", "zeros --to 7", (7, 0, None, None)), ("1, 2, 4", "zeros --from 0", (0, 0, None, None)),
    ("0 0\n3 1\n5 3\n", "records", (5, 2, 3, 3)), ("0 0\n3 1\n6 1\n", "records", (5, 2, None, None)),
    ("0 0\n3 1\n4 0\n", "records", (4, 0, 0, 3)), ("0, 1, 3", "records --terms values", (5, 2, 3, 1)),
    ("0 4\n1 2\n2 1\n", "histogram --to 5", (1, 1, 2, 2)), ("0 4\n1 1\n", "histogram --to 5", (2, 1, 0, None)),
    ("0 4\n1 1\n2 1\n9999999999 1\n", "histogram --to 5", (9999999999, 0, 1, 4))])
def test_a_table_differs_by_a_wrong_row_or_a_missing_one(compare, content, flags, expected):
    result = json.loads(compare(content, "--json", "--table", *flags.split(), code=1).stdout)
    assert (result["first_difference"], result["value"], result["other_value"], result["line"]) == expected


def test_a_period_settles_how_many_rows_there_are(grundy):
    grundy("run", "0.15", "--to", 1000, "--out", "run")
    rare = grundy("export", "run", "rare", "--to", 500, "--terms", "values").stdout
    flags = ("compare", "run", "-", "--terms", "values", "--table")
    assert f"Equal: {len(rare.splitlines())} rows" in grundy(*flags, "rare", input=rare).stdout
    assert "ends at heap 6, but" in grundy(*flags, "records", input="0, 1, 2, 3", code=1).stdout
    listed = grundy("export", "run", "rare", "--to", 500, "--terms", "heaps").stdout
    assert listed.endswith(grundy("export", "run", "rare", "--from", 477, "--to", 500, "--terms", "heaps").stdout)
    assert grundy("export", "run", "rare", "--from", "2^50", "--to", "2^50+14", "--terms", "heaps", timeout=120).stdout


def test_a_histogram_of_other_heaps_needs_their_range(compare):
    assert "--from 1 --to 5" in compare("0 3\n1 1\n2 1\n", "--table", "histogram", code=2).stderr
    assert "--table histogram --from 0 --to 5" in compare("0 4\n1 1\n2 1\n", code=2).stderr
    assert "heaps 1..5" in compare("3, 1, 1", "--table", "histogram", "--from", 1, "--to", 5).stdout


def test_a_list_of_heaps_is_compared_as_far_as_the_run_goes(compare):
    assert compare("2, 1, 4, 99999999999", "--table", "zeros", "--to", 6).stdout == (
        "Equal: 3 rows of the table zeros, for heaps 1..6.\n")
    assert 'line 2: "NaN"' in compare("heap\nNaN\n1\n2\n", "--table", "zeros", code=2).stderr
    assert 'line 2: "NaN"' in compare("value\nNaN\n0\n0\n1\n", "--from", 0, code=2).stderr
    zeros = "0\n1\n2\n4\n7\n10\n20\n"
    assert "--table zeros" in compare(zeros, code=2).stderr
    assert "with --from" in compare(zeros, "--table", "values", code=2).stderr
    assert "no counts" in compare("value\n0\n1\n", "--table", "histogram", code=2).stderr
    assert "listed twice" in compare("0 0\n1 0\n", "--table", "zeros", code=2).stderr
    assert "as far as the run goes" in compare("99999999999", "--table", "zeros", code=2).stderr
    assert "--table" in compare("1 0\n2 1\n3 2\n4 5\n5 7\n", code=1).stderr


def test_a_line_may_be_longer_than_any_buffer(grundy):
    grundy("run", "0.77", "--to", 1000, "--out", "kayles")
    listed = grundy("values", "0.77", "--to", 1_100_000).stdout.encode("utf-16")
    assert b"1100001 values" in grundy("compare", "kayles", "-", "--from", 0, input=listed, text=False).stdout
