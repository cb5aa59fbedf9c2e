"""Which documents are held out. One rule serves every corpus, so no training split holds another's dev or test."""

from zlib import crc32

DENSE_TRAIN = frozenset(
    """ABC19980108.1830.0711 ABC19980114.1830.0611 ABC19980120.1830.0957 ABC19980304.1830.1636 AP900815-0044
    AP900816-0139 APW19980213.1310 APW19980213.1320 APW19980213.1380 APW19980219.0476 APW19980227.0468
    APW19980227.0476 CNN19980222.1130.0084 CNN19980227.2130.0067 NYT19980206.0460 NYT19980206.0466
    PRI19980121.2000.2591 PRI19980205.2000.1890 PRI19980205.2000.1998 PRI19980213.2000.0313 ea980120.1830.0071
    ea980120.1830.0456""".split()
)
DENSE_DEV = frozenset(
    "APW19980227.0487 CNN19980223.1130.0960 NYT19980212.0019 PRI19980216.2000.0170 ed980111.1130.0089".split()
)
DENSE_TEST = frozenset(
    """APW19980227.0489 APW19980227.0494 APW19980308.0201 APW19980418.0210 CNN19980126.1600.1104
    CNN19980213.2130.0155 NYT19980402.0453 PRI19980115.2000.0186 PRI19980306.2000.1675""".split()
)
DENSE = DENSE_TRAIN | DENSE_DEV | DENSE_TEST
E3C_TRAIN = frozenset(
    """EN100017 EN100022 EN100024 EN100029 EN100090 EN100156 EN100184 EN100265 EN100310 EN100399 EN100415 EN100427
    EN100432 EN100466 EN100497 EN100593 EN100605 EN100645 EN100655 EN100700 EN100705 EN103007 EN103220 EN103266
    EN103442 EN104184 EN104655 EN104891 EN105223 EN105832 EN106156 EN106489 EN107405 EN107424 EN108254
    EN108798""".split()
)


def dense_split(name: str) -> str | None:
    """The usual 22/5/9 split of TimeBank-Dense, which TDDiscourse shares."""
    return "test" if name in DENSE_TEST else "dev" if name in DENSE_DEV else "train" if name in DENSE else None


def tempeval_split(name: str) -> str | None:
    """Of TimeBank and AQUAINT. Dev is TimeBank-Dense's dev and a tenth of the rest, picked by a hash of the name.

    TimeBank-Dense's test documents are in no split.
    """
    if name in DENSE:
        return None if name in DENSE_TEST else dense_split(name)
    return "dev" if crc32(name.encode()) % 10 == 0 else "train"


def sample_split(name: str) -> str:
    return "dev" if int(name[:2]) % 5 == 0 else "train"


def e3c_split(name: str) -> str:
    """The corpus's own split."""
    return "train" if name in E3C_TRAIN else "test"
