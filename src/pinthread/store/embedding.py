"""Which models made a library's vectors, and making them anew."""

from collections.abc import Iterator

from pinthread.errors import PinthreadError
from pinthread.models import embed, see
from pinthread.store import passages
from pinthread.store.contents import MEDIA_NOT_READ
from pinthread.store.database import Database
from pinthread.store.ingest import IN_FLIGHT, ahead, embed_later

_IDENTITIES = {"embedding": embed.IDENTITY, "picture_embedding": see.IDENTITY}


def check_embedding(database: Database) -> None:
    """Refuse to search or extend vectors that another model made."""
    for key, identity in _IDENTITIES.items():
        if (stored := database.get(key)) not in (None, identity):
            raise PinthreadError(
                f"The library {database.folder} was embedded with {stored}, which this version "
                "does not use. Run `pinthread reembed` to bring it up to date."
            )


def reembed(database: Database) -> Iterator[int]:
    """Replace every vector at once, from the stored text. Yields the count done so far."""
    ids = [row[0] for row in database.execute("SELECT passage_id FROM vectors")]
    loaded = ((id_, passages.load(database, id_)) for id_ in ids)
    started = ((id_, *embed_later(found[1])) for id_, found in loaded if found)
    database.execute("DROP TABLE IF EXISTS temp.fresh")
    database.execute("CREATE TEMP TABLE fresh (id INTEGER PRIMARY KEY, space, vector)")
    for done, (id_, space, vector) in enumerate(ahead(started, IN_FLIGHT, lambda x: x[2]), 1):
        row = id_, space, passages.pack_vector(vector.result())
        database.execute("INSERT INTO fresh VALUES (?, ?, ?)", row)
        yield done
    with database.change():
        database.execute(
            "REPLACE INTO vectors SELECT id, space, vector FROM fresh JOIN passages USING (id)"
        )
        database.set("embedding", embed.IDENTITY)
        if database.get("picture_embedding") not in (None, see.IDENTITY):
            _forget_media(database)
    database.execute("DROP TABLE temp.fresh")


def _forget_media(database: Database) -> None:
    """No pixels are stored, so the next `add` has to look at them again."""
    database.execute("DELETE FROM passages WHERE via != 'text'")
    database.execute("UPDATE contents SET pending = ? WHERE work_s > 0", (MEDIA_NOT_READ,))
    database.set("picture_embedding", see.IDENTITY)
