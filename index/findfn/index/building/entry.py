"""The function that the indexer asks a worker to call."""

from findfn.index.building.jobs import Job, Outcome, Recipe


def run_jobs(recipe: Recipe, jobs: list[Job]) -> list[Outcome]:
    # Imported here, so that only workers pay for loading the parsers.
    from findfn.index.building.builder import builder_for

    return builder_for(recipe.model).build(recipe, jobs)
