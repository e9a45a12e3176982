import pytest

from pinthread import Library
from pinthread.research.finding import NOT_FOUND
from tests.scripted_server import chat_server  # noqa: F401


@pytest.fixture
def library(tmp_path, chat_server):  # noqa: F811
    with Library(tmp_path / "library", model="scripted", model_url=chat_server.url) as opened:
        yield opened


@pytest.fixture
def within_a_run(library, docs):
    """Call a function with the tools of a run over `docs`, and return what it returns."""

    def run(question, function, **options):
        results = []

        def strategy(tools):
            results.append(function(tools))
            return NOT_FOUND

        answer = library.ask(question, docs, strategy=strategy, **options)
        assert answer.error is None
        return results[0]

    return run
