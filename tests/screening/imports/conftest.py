from tests.support.data_fixtures import desk, refer, reviewer, site  # noqa: F401
