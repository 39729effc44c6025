from spoke.accounts import hash_password, is_token_expired, log_in, verify_password


def test_wrong_password_is_rejected():
    assert not verify_password("b", b"salt", hash_password("a", b"salt"))


def test_failed_logins_are_counted(rider):
    log_in(rider, "wrong")
    assert rider.failures == 1


def test_old_token_is_expired():
    assert is_token_expired({"until": 0})
