from audit.crawl.bot_auth import DIRECTORY_PATH


def test_the_crawlers_key_is_published_signed_and_only_over_https(open_harness):
    assert open_harness().browser().get(DIRECTORY_PATH).status_code == 404
    first, second = (
        open_harness(base_url="https://audit.example").browser().get(DIRECTORY_PATH)
        for _ in range(2)
    )
    [key] = first.get_json(force=True)["keys"]
    assert (key["crv"], "d" in key, "Signature" in first.headers) == ("Ed25519", False, True)
    assert first.data == second.data
