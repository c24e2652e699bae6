"""--part and merge, from a bucket to a bucket."""

from concurrent.futures import ThreadPoolExecutor

from support.folders import assert_same_result, mydumper_folder
from support.program import Output


def test_parts_in_a_bucket_equal_a_single_run(program, bucket):
    folder = mydumper_folder(program)
    for path in folder.iterdir():
        bucket.put(f"dump/{path.name}", path.read_bytes())
    source, target = f"{bucket.root}/dump", f"{bucket.root}/out"

    def part(number):
        program.run(source, "-o", target, "-f", "ndjson", "--part", f"{number}/3")

    with ThreadPoolExecutor() as pool:
        list(pool.map(part, (1, 3)))
    assert "part 2/3" in program.run("merge", target, status=1).stderr
    part(2)
    part(1)
    program.run("merge", target)
    program.run("verify", target)

    files = bucket.files("out/")
    assert [name for name in files if name.startswith(".")] == []
    for name, content in files.items():
        program.write(f"copy/{name}", content)
    assert_same_result(Output(program.folder / "copy"), program.convert(folder))
