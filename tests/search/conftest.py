import pytest


@pytest.fixture(params=["python", "native"])
def engine(request):
    return request.param
