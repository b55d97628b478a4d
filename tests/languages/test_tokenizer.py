import pytest

from tparse.text import split


@pytest.mark.parametrize(
    ("text", "tokens"),
    [
        ("I don't, can't and won't.", "I do n't , ca n't and wo n't ."),
        ("She's sure they'd've gone; I'M NOT, DON'T.", "She 's sure they 'd 've gone ; I 'M NOT , DO N'T ."),
        ("We don’t like Ann’s or the boys’ plan", "We do n’t like Ann ’s or the boys ’ plan"),
        ("don`t, Annʼs", "do n`t , Ann ʼs"),
        ("You cannot, we're gonna. 'Tis so", "You can not , we 're gon na . 'T is so"),
        ("O'Neil's rock 'n' roll of the '90s, a 'D'", "O'Neil 's rock 'n' roll of the '90s , a ' D '"),
        ("$5, US$2.50, €3, #1 and 4.5%", "$ 5 , US$ 2.50 , € 3 , # 1 and 4.5 %"),
        ("1,000.25 at 3:30, -5 or .5, 1/2, 2017–18", "1,000.25 at 3:30 , -5 or .5 , 1/2 , 2017–18"),
        ("short- and long-term, U.S.-based, 62%-owned", "short- and long-term , U.S.-based , 62%-owned"),
        ("AT&T and/or C++ #tag @name a_b", "AT&T and/or C++ #tag @name a_b"),
        (
            "Dr. Li, Ph.D., of Acme Inc.'s unit in the U.S.",
            "Dr. Li , Ph.D. , of Acme Inc. 's unit in the U.S.",
        ),
        ('No. 5 said "no."', 'No. 5 said " no . "'),
        ("J. Doe chose plan B.", "J. Doe chose plan B ."),
        ("Read it (Rom. 8:28) to Agric. & Fish. staff", "Read it ( Rom. 8:28 ) to Agric. & Fish. staff"),
        ("It lowers fever.12,13", "It lowers fever . 12,13"),
        ("He left the U.S..", "He left the U.S. ."),
        ("Wait--no—well...maybe… what?!", "Wait -- no — well ... maybe … what ?!"),
        ("(See https://a.example/b_(c)?d=1&e=2.)", "( See https://a.example/b_(c)?d=1&e=2 . )"),
        (
            "Try www.example.org/a, or <a.b+c@example.org>.",
            "Try www.example.org/a , or < a.b+c@example.org > .",
        ),
        ("Fine:) or :-( or :D <3", "Fine :) or :-( or :D <3"),
        ("x=(y), N:P, p<3.5", "x = ( y ) , N : P , p < 3.5"),
        ("hi❤️👍🏽👨‍👩‍👧🇩🇪🇫🇷", "hi ❤️ 👍🏽 👨‍👩‍👧 🇩🇪 🇫🇷"),
        ("Zu\u0308rich, 東京, Москва, हिन्दी.", "Zu\u0308rich , 東京 , Москва , हिन्दी ."),
        ("5\xa0km per\u200bday, co\xadop", "5 km per\u200b day , co\xadop"),
        ("Acme(r) {a} [b] D:\\x\\", "Acme ( r ) { a } [ b ] D : \\ x \\"),
        ("``Go,'' -LRB- he 's said -RRB-", "`` Go , '' -LRB- he 's said -RRB-"),
    ],
)
def test_tokens(text, tokens):
    (sentence,) = split(text, "lines")
    assert sentence.tokens == tokens.split(" ")


def test_tokens_mode_only_splits_on_white_space():
    (sentence,) = split("don't\t(stop)  now.", "tokens")
    assert sentence.tokens == ["don't", "(stop)", "now."]
    assert sentence.offsets == [(0, 5), (6, 12), (14, 18)]
