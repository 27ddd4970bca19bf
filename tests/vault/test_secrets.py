"""What counts as a secret. The cases are model-written, and no value in them opens anything."""

import pytest

from brain2d.vault import secrets

SEED = "ripple lantern orbit maple canyon velvet harbor pickle timber quartz meadow falcon"
HELD = [
    ("router password is hunter77", "hunter77"),
    ("Router PASSWORD: Hunter77!", "Hunter77"),
    ("wifi pw tr0ub4dor", "tr0ub4dor"),
    ("the password for the guest network at the cabin is sunflower", "sunflower"),
    ("wifi password is purple monkey dishwasher", "purple", "monkey", "dishwasher"),
    ('password = "the blue horse"', "blue", "horse"),
    ("password:swordfish", "swordfish"),
    ("**Password:** swordfish", "swordfish"),
    ("changed the Netflix password to marzipan", "marzipan"),
    ("change the router password to k9!mango by Friday", "k9!mango"),
    ("Mum's wifi password is now daffodil", "daffodil"),
    ("new password for the bank Xy7pqz", "Xy7pqz"),
    ("hunter77 is the wifi password", "hunter77"),
    ("Wifi password\nhunter77", "hunter77"),
    ("Wifi password\n\nswordfish", "swordfish"),
    ("Passwords\n- mail: swordfish\n- bank: k9mango\n- gym - treadmill", "swordfish", "k9mango", "treadmill"),
    ("| site | password |\n|---|---|\n| mail | k9mango |", "k9mango"),
    ("site,user,password\nmail,ana,k9mango", "k9mango"),
    ("netflix login: ana@example.org / k9mango", "k9mango"),
    ("user ana pass: k9mango", "k9mango"),
    ("wifi: CafeNet / k9mango22", "k9mango22"),
    ("Passwort fürs WLAN ist Sonnenblume", "Sonnenblume"),
    ("WLAN-Passwort: geheim123", "geheim123"),
    ("la contraseña del wifi es girasol22", "girasol22"),
    ("mot de passe : tournesol", "tournesol"),
    ("无线密码是abc12345", "abc12345"),
    ("パスワードはsakura2024", "sakura2024"),
    ("my PIN is 4821", "4821"),
    ("pin 4821", "4821"),
    ("PIN for the blue debit card: 48 21", "48 21"),
    ("sim pin 0000 puk 12345678", "0000", "12345678"),
    ("phone passcode 918273", "918273"),
    ("the gate code is now 4471#", "4471"),
    ("alarm code 2019", "2019"),
    ("code for the key safe is C1950X", "C1950X"),
    ("bike lock combination 12-34-56", "12-34-56"),
    ("4471 is the door code", "4471"),
    ("visa 4111 1111 1111 1111 exp 04/29 cvv 737", "4111", "04/29", "737"),
    ("pay with 5555555555554444", "5555555555554444"),
    ("3782 822463 10005", "822463"),
    ("card number 1234-5678-9012-3456", "9012"),
    ("API key for the weather thing: 9f8e7d6c5b4a3928", "9f8e7d6c5b4a3928"),
    ("export WEATHER_API_KEY=9f8e7d6c5b4a", "9f8e7d6c5b4a"),
    ('{"client_secret": "a1b2c3d4e5f6g7h8"}', "a1b2c3d4e5f6g7h8"),
    ("DB_PASSWORD=swordfish", "swordfish"),
    ("try sk-" + "a1B2c3D4" * 3 + " tomorrow", "a1B2c3D4"),
    ("ghp_" + "a1B2c3D4" * 4, "a1B2c3D4"),
    ("-----BEGIN OPENSSH " + "PRIVATE KEY-----\nb3BlbnNzaC1r\nZXktdjEAAAAA\n-----END", "b3Bl", "ZXkt"),
    ("postgres://ana:k9mango@db.example/shop", "k9mango"),
    ("licence key ABCDE-12345-FGHIJ-67890", "FGHIJ"),
    ("recovery codes: 1a2b-3c4d 5e6f-7a8b, 9c0d-1e2f", "1a2b", "5e6f", "9c0d"),
    ("Backup codes for my mail\n\n1. 1234 5678\n2. 8765 4321", "1234", "5678", "8765", "4321"),
    ("recovery code is abcde-fghij-klmno", "fghij"),
    (f"seed phrase: {SEED}", *SEED.split()),
    (f"Wallet recovery phrase\n{SEED}", *SEED.split()),
    ("security answer: Biscuit", "Biscuit"),
    ("Xk9$mP2!vLq8", "Xk9", "vLq8"),
    ("password is hunter77, tell Tom it is HUNTER77", "hunter77", "HUNTER77"),
]
ORDINARY = [
    "Reset my password",
    "reset my bank password by 15 January",
    "change the wifi password tomorrow at 3pm",
    "change password before 2027",
    "update the password on the Office365 account",
    "the wifi password is on the fridge",
    "my password is too short, make it 16 characters",
    "password expires in 90 days",
    "Password is expiring on Friday",
    "ask Tom for the wifi password",
    "try a password manager such as 1Password",
    "idea: a password manager for families",
    "- reset my password\n- pay invoice INV2041\n- milk",
    "Reset password\nmilk",
    "change password to something stronger",
    "order a new PIN for the debit card",
    "pin 3 photos to the board",
    "buy a rolling pin for £12.50",
    "the bike lock code is in the blue notebook",
    "zip code is 90210",
    "postcode: 2600",
    "error code 5021 on the boiler",
    "discount code SAVE20 ends Friday",
    "code review at 14:30",
    "code review for PR 4821 on Monday",
    "code freeze is 2027-03-04",
    "the key is under the mat",
    "get a spare key cut for flat 1204",
    "key points: budget, hiring",
    "rotate the API keys every 90 days",
    "print the recovery codes",
    "the secret is more butter",
    "fix the login page before the 15th",
    "login bug in v2.3.1",
    "renew the card that ends in 4242",
    "ISBN 9780141036144",
    "parcel 1234567890123456",
    "call 020 7946 0958",
    "boarding pass: gate 22",
    "https://example.org/how-to-reset-your-password/2024",
    "iPhone15",
    "![[IMG_2041.JPG]]",
    "the passphrase is in the safe",
    "router password is •••",
]


@pytest.mark.parametrize("case", HELD, ids=range(len(HELD)))
def test_a_secret_is_found_and_hidden(case):
    text, *values = case
    for shown in (secrets.masked(text), secrets.without(text)):
        assert [value for value in values if value in shown] == [], shown


@pytest.mark.parametrize("text", ORDINARY)
def test_talk_of_secrets_holds_none(text):
    assert secrets.masked(text) == text


@pytest.mark.parametrize(
    ("text", "left"),
    [
        ("router password is hunter77", "router password"),
        ("change the router password to k9!mango by Friday", "change the router password by Friday"),
        ("tell Ana the door code is 4471 before she comes", "tell Ana the door code before she comes"),
    ],
)
def test_the_words_around_a_secret_stay(text, left):
    assert secrets.without(text) == left
