"""`findfn train corpus`: gather projects into a corpus folder."""

from collections.abc import Iterator, Sequence
from contextlib import closing
from pathlib import Path

from rich.console import Console
from rich.progress import track

from findfn.base.errors import FindfnError
from findfn.base.logs import printable
from findfn.base.pool import Pool, default_size
from findfn.training.data import sources
from findfn.training.data.corpus import Project, collect_pairs, project_file, write_project


def build_corpus(
    corpus: Path, manifest_file: Path | None, folders: Sequence[Path], held_out: Sequence[Path]
) -> None:
    """Packages that are in the corpus already are kept, so an interrupted build resumes."""
    manifest = sources.read_manifest(manifest_file) if manifest_file else sources.Manifest()
    jobs: list[tuple[Project, Iterator[sources.SourceFile]]] = [
        (
            Project(package.name, package.version, package.licence, package.held_out, []),
            sources.package_files(package, corpus / "downloads"),
        )
        for package in manifest.packages
        if not project_file(corpus, package.name).exists()
    ]
    names = {package.name for package in manifest.packages}
    for folder in (*folders, *held_out):
        root = folder.resolve()
        if not root.is_dir():
            raise FindfnError(f"{folder} is not a folder")
        if root.name in names:
            raise FindfnError(f"two projects are called {root.name}")
        names.add(root.name)
        jobs.append(
            (Project(root.name, "", "", folder in held_out, []), sources.folder_files(root))
        )

    console = Console(stderr=True, markup=False, highlight=False)
    with closing(Pool(default_size())) as pool:
        for project, files in track(jobs, "Reading projects", console=console):
            questions = manifest.questions.get(project.name, {})
            project.pairs = collect_pairs(files, manifest.leave_out, questions, pool)
            write_project(corpus, project)
            console.print(f"{printable(project.name)}: {len(project.pairs):,} pairs")
