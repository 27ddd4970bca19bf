import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from brain2d.readers.urls import cleaned, identity, is_video


@pytest.mark.parametrize(
    ("one", "other"),
    [
        ("https://a.example/post", "https://a.example/post/?utm_source=x"),
        ("https://a.example/post", "HTTP://WWW.A.Example:80/post#part-2"),
        ("https://a.example", "https://me:secret@a.example.:443/?fbclid=1"),
        ("https://a.example/?a=1&b=x+y", "https://a.example/?b=x%20y&gclid=9&a=1"),
        ("https://bücher.example/café", "https://xn--bcher-kva.example/caf%c3%a9"),
        ("https://a.example/p", "https://a.example/p#:~:text=and/or"),
        ("https://a.example/", "https://a.example/#/"),
        ("https://youtu.be/aB3_x-9?si=q", "https://m.youtube.com/watch?t=40&v=aB3_x-9"),
        ("https://youtu.be/aB3_x-9", "https://www.youtube.com/shorts/aB3_x-9"),
    ],
)
def test_addresses_of_one_page(one, other):
    assert identity(one) == identity(other)


@pytest.mark.parametrize(
    ("one", "other"),
    [
        ("/Post", "/post"),
        ("/?id=1", "/?id=2"),
        ("/?s=cats", "/?s=dogs"),
        ("/?ref=main", "/?ref=dev"),
        ("/?q=%82%a0", "/?q=%82%a2"),
        ("/?q=猫", "/?q=犬"),
        ("/#/one", "/#/two"),
        ("/#!one", "/#!two"),
        ("/a%2Fb", "/a/b"),
        (":8080/", ":8081/"),
    ],
)
def test_addresses_of_different_pages(one, other):
    assert identity(f"https://a.example{one}") != identity(f"https://a.example{other}")


def test_cleaning_leaves_the_rest_as_it_was():
    url = "https://me:p@ss@www.A.example/a%20b/?utm_medium=m&q=x+y&flag#part"
    assert cleaned(url) == "https://www.A.example/a%20b/?q=x+y&flag#part"
    assert cleaned("https://me:secret@[broken/") == "https://[broken/"


@pytest.mark.parametrize(
    ("url", "video"),
    [
        ("https://www.youtube.com/watch?v=aB3", True),
        ("https://vimeo.com/12345", True),
        ("https://www.tiktok.com/@someone/video/123", True),
        ("https://www.youtube.com/@someone", False),
        ("https://www.youtube.com/playlist?list=PL1", False),
        ("https://vimeo.com/blog/post", False),
        ("https://youtube.com.a.example/watch?v=aB3", False),
    ],
)
def test_video_pages(url, video):
    assert is_video(url) is video


@settings(derandomize=True, deadline=None)
@given(st.text(":/?#[]@%&=.a1é℀ \ud800"))
def test_any_string_is_taken(rest):
    url = f"http://{rest}"
    assert isinstance(identity(url), str)
    assert not is_video(url)
    assert len(cleaned(url)) <= len(url)


def test_single_use_links_that_differ_only_in_the_fragment_are_two():
    one, other = (f"https://shop.example/secret#{token}" for token in ("k3J9xQ7vB2mZ", "p8Lw4Rt6Yc1N"))
    assert identity(one) != identity(other)
