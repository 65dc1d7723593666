import hashlib
import os
import shutil
import tempfile

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from control_plane_schema.journal.store import Store
from control_plane_schema.tree.snapshot import snapshot
from support.machines import needs_any_bytes_in_names
from support.project import Project

FILES = {"a.txt": "a\n", "src/b.py": "b\n", ".gitignore": "ignored\n"}


@pytest.fixture
def repo(tmp_path):
    return Project(tmp_path, FILES)


def changed_by(repo, action):
    before = snapshot(repo.root)
    action()
    after = snapshot(repo.root, before)
    changes = list(after.since(before))
    assert bool(changes) == (after.fingerprint != before.fingerprint)
    return changes


@pytest.mark.parametrize("flag", ["--assume-unchanged", "--skip-worktree"])
def test_a_flag_hides_no_edit(repo, flag):
    assert changed_by(repo, lambda: repo.git(f"update-index {flag} a.txt")) == []
    assert changed_by(repo, lambda: repo.write({"a.txt": "z\n"})) == ["a.txt"]


def test_a_sparse_checkout_deletes_nothing(repo):
    assert changed_by(repo, lambda: repo.git("sparse-checkout set other")) == []
    assert not (repo.root / "src").exists()


def test_an_edit_of_the_same_size_and_time_counts(repo):
    times = (repo.root / "a.txt").stat()

    def edit():
        repo.write({"a.txt": "z\n"})
        os.utime(repo.root / "a.txt", ns=(times.st_atime_ns, times.st_mtime_ns))

    assert changed_by(repo, edit) == ["a.txt"]


@pytest.mark.parametrize("name", ["line\nbreak", 'quo"te\\', "-dash", "é ü", os.fsdecode(b"latin\xe9"), ":colon*"])
@needs_any_bytes_in_names
def test_any_file_name(repo, name):
    assert changed_by(repo, lambda: repo.write({name: "x"})) == [name]
    assert changed_by(repo, repo.commit) == []


def test_caches_and_ignored_files_stay_out_even_once_committed(repo):
    caches = {"src/__pycache__/b.pyc": "x", "node_modules/m/i.json": "x", ".coverage": "x", "ignored": "x"}
    assert changed_by(repo, lambda: (repo.write(caches), repo.commit())) == []


def test_untracked_source_in_a_folder_named_like_a_cache_counts(repo):
    report = {"htmlcov/index.html": "x", "htmlcov/coverage_html_cb_1.js": "x", "a.egg-info/PKG-INFO": "x"}
    assert changed_by(repo, lambda: repo.write(report | {"src/htmlcov/x.py": "a"})) == ["src/htmlcov/x.py"]
    assert changed_by(repo, lambda: repo.write({"src/htmlcov/x.py": "b"})) == ["src/htmlcov/x.py"]


def test_a_cache_folder_that_the_project_tracks_counts(tmp_path):
    repo = Project(tmp_path, {"fixture/node_modules/a.js": "a"})
    edits = {"fixture/node_modules/a.js": "b", "fixture/node_modules/c.js": "c"}
    assert changed_by(repo, lambda: (repo.write(edits), repo.git("add -A"))) == list(edits)


def test_before_the_first_commit(tmp_path):
    repo = Project(tmp_path)
    assert changed_by(repo, lambda: repo.write(FILES)) == sorted(FILES)
    assert changed_by(repo, repo.commit) == []


def test_a_submodule_counts_by_its_files(repo, tmp_path):
    library = Project(tmp_path, {"lib.py": "1\n"}, "library")
    repo.git(f"-c protocol.file.allow=always submodule add -q {library.root} vendor")
    repo.commit()
    assert changed_by(repo, lambda: repo.write({"vendor/lib.py": "2\n", "vendor/new": ""})) == [
        "vendor/lib.py",
        "vendor/new",
    ]
    assert changed_by(repo, lambda: (repo.git("-C vendor commit -qam two"), repo.commit())) == []
    assert changed_by(repo, lambda: shutil.rmtree(repo.root / "vendor")) != []


def test_a_repository_cloned_into_the_tree_is_a_change(repo, tmp_path):
    library = Project(tmp_path, {"lib.py": "1\n"}, "library")
    assert changed_by(repo, lambda: repo.git(f"clone -q {library.root} copy")) == ["copy"]


def test_a_conflicted_file_counts_by_its_bytes(repo):
    for branch in "other", "main":
        repo.git(f"checkout -q -B {branch} main")
        repo.write({"a.txt": branch})
        repo.commit()
    with pytest.raises(AssertionError):
        repo.git("merge other")
    assert changed_by(repo, lambda: repo.write({"a.txt": "merged"})) == ["a.txt"]
    assert changed_by(repo, repo.commit) == []


def test_a_file_in_lfs_counts_as_its_pointer(tmp_path):
    pointer = f"version https://git-lfs.github.com/spec/v1\noid sha256:{hashlib.sha256(b'big').hexdigest()}\nsize 3\n"
    repo = Project(tmp_path, {".gitattributes": "*.bin filter=lfs\n", "x.bin": pointer})
    repo.git("config filter.lfs.clean false")
    repo.git("config filter.lfs.required true")
    assert changed_by(repo, lambda: repo.write({"x.bin": "big"})) == []
    assert changed_by(repo, lambda: repo.write({"x.bin": "bug"})) == ["x.bin"]


def test_the_callers_git_variables_are_not_obeyed(repo, monkeypatch):
    before = snapshot(repo.root)
    monkeypatch.setenv("GIT_INDEX_FILE", "/nowhere")
    monkeypatch.setenv("GIT_DIR", "/nowhere")
    assert snapshot(repo.root) == before


def test_a_remembered_large_file_is_read_again_once_it_changes(repo):
    store = Store(repo.root, "coding-agents", "test")
    repo.write({"large": b"a" * (5 << 20)})
    with store.lock():
        while not (before := store.snapshot()).large:
            pass
    repo.write({"large": b"b" * (5 << 20)})
    assert list(store.snapshot(before).since(before)) == ["large"]


NAMES = st.sampled_from(["a.txt", "src", "src/b.py", "src/c", "src.d"])
STEPS = st.one_of(
    st.tuples(st.sampled_from(["write", "link"]), NAMES, st.sampled_from(["a\n", "b\n", "a.txt"])),
    st.tuples(st.sampled_from(["delete", "chmod", "touch"]), NAMES),
    st.tuples(st.sampled_from(["add -A", "commit -q --allow-empty -m x", "rm -rq --cached --ignore-unmatch -f src"])),
)


def perform(repo, verb, name=None, text=None):
    if name is None:
        repo.git(verb)
        return
    path = repo.root / name
    if verb in ("write", "link", "delete"):
        if path.parent.is_symlink() or path.parent.is_file():
            path.parent.unlink()
        shutil.rmtree(path) if path.is_dir() and not path.is_symlink() else path.unlink(missing_ok=True)
        path.parent.mkdir(exist_ok=True)
        if verb != "delete":
            path.write_text(text) if verb == "write" else path.symlink_to(text)
    elif path.is_file() and not path.is_symlink():
        path.chmod(path.stat().st_mode ^ 0o111) if verb == "chmod" else os.utime(path, (5, 5))


def on_disk(root):
    paths = [path for path in root.rglob("*") if ".git" not in path.parts and (path.is_symlink() or path.is_file())]
    content = {
        p: ("link", os.readlink(p)) if p.is_symlink() else (p.stat().st_mode & 0o100, p.read_text()) for p in paths
    }
    return {str(path.relative_to(root)): found for path, found in content.items()}


@settings(max_examples=40)
@given(st.lists(STEPS, min_size=3, max_size=10))
def test_a_snapshot_agrees_with_the_disk_whatever_git_was_told(steps):
    with tempfile.TemporaryDirectory() as folder:
        repo = Project(folder, FILES)
        seen = [(snapshot(repo.root), on_disk(repo.root))]
        for step in steps:
            perform(repo, *step)
            now, disk = snapshot(repo.root, seen[0][0]), on_disk(repo.root)
            for then, earlier in seen:
                assert set(now.since(then)) == {
                    p for p in disk.keys() | earlier.keys() if disk.get(p) != earlier.get(p)
                }
                assert (now.fingerprint == then.fingerprint) == (disk == earlier)
            seen.append((now, disk))
