"""Several workspace folders: their names in paths, and their own settings."""

import pytest

from findfn.index.files.walk import walk
from findfn.server.options import parse_options
from support.editor import editing
from support.files import function, write

FILES = {
    "shop/main.py": function("shop_main"),
    "shop/lib/tax.py": function("shop_tax"),
    "shop/shop/cart.py": function("shop_cart"),
    "site/main.py": function("site_main"),
    "site/lib/page.py": function("site_page"),
}
SITE = "[web] front/end"


async def test_a_path_filter_may_start_at_a_folders_name(root):
    write(root, FILES)
    options = {"folders": {(root / "site").as_uri(): {"name": SITE}}}
    async with editing(root / "shop", root / "site", options=options) as editor:
        await editor.ready()
        for words, expected in {
            "path:shop/lib": "shop_tax",
            "path:shop/main.py": "shop_main",
            "path:shop/cart.py": "shop_cart",
            "path:shop": "shop_cart shop_main shop_tax",
            "path:!shop": "site_main site_page",
            "path:lib": "shop_tax site_page",
            "path:./main.py": "shop_main site_main",
            f'path:"{SITE}/lib/*.py"': "site_page",
        }.items():
            assert sorted(await editor.names(f"value {words}")) == expected.split(), words


@pytest.mark.parametrize(
    ("shared", "own", "left_out"),
    [
        (["shop/lib"], None, "shop_tax"),
        (["/shop/main.py", f"{SITE}/lib/"], None, "shop_main site_page"),
        (["**/shop/lib/*.py"], None, "shop_tax"),
        (["s*/main.py"], None, "shop_main"),
        (["shop/"], None, "shop_main shop_tax shop_cart"),
        (["main.py", "!shop/main.py"], None, "site_main"),
        (["lib"], ["main.py"], "shop_main site_page"),
        (["lib"], [], "site_page"),
        ([], ["shop"], "shop_cart"),
        ([], ["shop/lib"], "shop_tax"),
    ],
)
def test_exclude_may_start_at_a_folders_name(root, shared, own, left_out):
    write(root, FILES)
    roots = shop, site = [root / "shop", root / "site"]
    folders = {shop.as_uri(): {"exclude": own}, site.as_uri(): {"name": SITE}}
    settings = parse_options({"exclude": shared, "folders": folders}, roots, pytest.fail)
    listed = {file for r in roots for file in walk(r, exclude=settings.of(r).exclude).files}
    missing = {text for name, text in FILES.items() if str(root / name) not in listed}
    assert missing == set(map(function, left_out.split()))


async def test_each_folder_has_its_own_settings_and_a_wrong_one_is_named(root):
    write(root, FILES)
    shop, site = root / "shop", root / "site"
    folders = {shop.as_uri(): {"exclude": ["lib"]}, site.as_uri(): {"maxFileSize": 5}}
    async with editing(shop, site, options={"folders": folders}) as editor:
        assert (await editor.ready())["skipped"] == {"too large": 2}
        assert sorted(await editor.names("value")) == ["shop_cart", "shop_main"]

        editor.configure(exclude=["main.py"], folders={shop.as_uri(): {"exclude": 7}})
        await editor.ready()
        assert sorted(await editor.names("value")) == ["shop_cart", "shop_tax", "site_page"]
        editor.configure(folders="all")
        assert (await editor.ready())["files"] == 5
        assert editor.messages == [
            "findfn: the setting exclude must be a list of globs, not 7",
            "findfn: the setting folders must be an object, not 'all'",
        ]
