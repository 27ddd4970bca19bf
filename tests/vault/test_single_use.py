"""The addresses here are only ever judged, never opened."""

import base64
from urllib.parse import quote

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from brain2d.vault.single_use import is_single_use

T = "k3J9xQ7vB2mZp8Lw"
SITE = "https://shop.example"
RESET = f"{SITE}/reset-password?token={T}"

SPENT = f"""
/login?token={T}
/LOGIN?Token=abc
/auth/magic-link/{T}
/magic/{T}
/api/auth/callback/email?callbackUrl=%2F&token={T}&email=a%40b.example
/signin/{T}
/sign_in?code=481516
/users/password/edit?reset_password_token={T}
/reset/MQ/c4x9ab-0f3e5d7c9b1a2f4e6d8c/
/password-reset/abc123
/resetpassword.aspx?id=7731
/Account/ResetPassword?userId=7&code=CfDJ8
/wp-login.php?action=rp&key={T}&login=ana
/__/auth/action?mode=verifyEmail&oobCode={T}
/#/reset-password/{T}
/app#/verify?token={T}
/welcome#access_token={T}&type=recovery
/verify-email?t={T}
/verify/550e8400-e29b-41d4-a716-446655440000
/users/confirmation?confirmation_token={T}
/confirm?{T}
/newsletter/confirm/83921
/subscribe/confirm?u=9f&id=3a&amp;e=77
/activate/{T}
/index.php?action=activate&uid=12
/invitations/accept?invitation_token={T}
/invite/{T}
/join?token={T}
/unsubscribe
/unsubscribe?email=ana@b.example
/news/unsubscribe?u=12&id=99
/email/opt-out/{T}
/mail?unsubscribe={T}
/oauth/callback?code=abc&state=xyz
/return?code={T}&state=af0
/secret/{T}
/events/12/rsvp?guest=41&answer=yes
/expenses/88/approve?sig={T}
/booking/cancel/{T}
/konto/bestaetigen?code=99812
/?token={T}
""".split()

READ = f"""
/
/blog/how-to-reset-your-password
/how-to-reset-your-password?utm_source=mail&fbclid={T}
/blog/magic-links-are-bad-3f9a1c7e52bd
/2026/03/unsubscribe
/blog/unsubscribe
/why-i-unsubscribe-from-everything
/docs/auth/magic-link
/docs/api/verify?version=2
/docs/oauth2/callback
/wiki/Password
/wiki/One-time_password
/wiki/Confirmation_bias
/help/reset-password?id=1234
/hc/en-us/articles/360001234567-Reset-password
/questions/4411923/verify-a-token
/ana/auth/issues/48211
/ana/login/commit/9fceb02d0ae598e95dc970b74767f19372d61af8
/ana/magic/blob/main/README.md
/login
/login?next=/articles/42
/signin?redirect_uri=https%3A%2F%2Fshop.example%2Fa&client_id={T}&state={T}
/forgot-password
/search?q=reset+password+token
/search?q=unsubscribe
/watch?v={T}
/document/d/{T}{T}/edit
/p/the-slow-web?token={T}
/report.pdf?X-Amz-Signature={T}&Expires=99
/products/magic/48213
/recipes/secret-sauce
/the-secret-history/9780140167771
/git-reset-explained
/git/reset#examples
/manual.html#unsubscribe
/authors/jo4471
/preset/{T}
/verify/pricing
/airports?code=LHR&state=open
/sale?promo_code=SPRING27
/tags/login?page=2
/j/8812345678?pwd={T}
/auth/getting-started-with-oauth2
/security/password/best-practices
""".split()


@pytest.mark.parametrize("path", SPENT)
def test_a_link_that_acts_is_single_use(path):
    assert is_single_use(SITE + path)


@pytest.mark.parametrize("path", READ)
def test_a_look_alike_is_not(path):
    assert not is_single_use(SITE + path)


@pytest.mark.parametrize(
    ("url", "expected"),
    [
        (f"https://unsubscribe.shop.example/{T}", True),
        (f"https://login.shop.example/e/{T}", True),
        (f"https://privnote.com/Ab3dE9fG#{T}", True),
        (f"https://send.bitwarden.com/#{T}/{T}", True),
        ("https://onetimesecret.com/about", False),
        ("https://login.shop.example/", False),
        ("https://magic.example/cards/48213", False),
        ("https://docs.shop.example/verify/12345", False),
    ],
)
def test_what_the_host_says(url, expected):
    assert is_single_use(url) is expected


def packed(text):
    return base64.urlsafe_b64encode(text.encode()).decode().rstrip("=")


WRAPPERS = {
    "safe link": lambda url: f"https://safe.example/?url={quote(url, safe='')}&data=05%7C01",
    "unquoted": lambda url: f"https://t.example/url?q={url}",
    "in the path": lambda url: f"https://t.example/L0/{quote(url, safe='')}/1/0100",
    "bare in the path": lambda url: f"https://t.example/v3/__{url}__;!!Ab",
    "dashes": lambda url: (
        "https://t.example/v2/url?u="
        + quote(url, safe="/").replace("-", "%2D").replace("%", "-").replace("/", "_")
    ),
    "base64": lambda url: f"https://t.example/click/{packed(url)}",
    "json": lambda url: "https://t.example/track?p=" + packed(f'{{"url": "{url}"}}'),
    "twice": lambda url: WRAPPERS["safe link"](WRAPPERS["safe link"](url)),
}


@pytest.mark.parametrize("wrap", WRAPPERS.values(), ids=WRAPPERS)
def test_a_wrapped_link_is_judged_by_what_is_inside(wrap):
    assert is_single_use(wrap(RESET))
    assert not is_single_use(wrap(f"{SITE}/blog/how-to-reset-your-password"))


@pytest.mark.parametrize(
    ("words", "path", "expected"),
    [
        ("my login link", f"/l/{T}", True),
        ("My Log-In Link:", "/x/abc", True),
        ("password reset link from the bank", f"/ls/click?upn={T}", True),
        ("one-time link for the wifi key", f"/s/{T}", True),
        ("don't open this yet", f"/s/{T}", True),
        ("Confirm your email address", f"/c/{T}", True),
        ("task: unsubscribe from this", f"/c/{T}", True),
        ("Bestätigungslink", f"/c/{T}", True),
        ("", f"/l/{T}", False),
        ("they don't open on Sundays", "/hours", False),
        ("good link", f"/l/{T}", False),
        ("article about magic links", f"/p/{T}", False),
        ("how a magic link works", "/magic", False),
        ("our login link should look like this", "/blog/sign-in-design", False),
        ("task: reset my password", "/settings", False),
        ("the login link", "/", False),
        ("how to reset your password", f"/watch?v={T}", False),
    ],
)
def test_the_owners_words(words, path, expected):
    assert is_single_use(SITE + path, f"{words} {SITE}{path}") is expected


@settings(derandomize=True, max_examples=100, deadline=None)
@given(st.lists(st.sampled_from([*"/?#&=[]%@:é\0", "http://", "aHR0c" + "A" * 16, "eyJ", T, "reset"])))
def test_any_string_gets_an_answer(pieces):
    assert is_single_use("https://" + "".join(pieces), "my login link") in (True, False)
