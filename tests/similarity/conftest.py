from tests.classroom.conftest import small_class

__all__ = ["small_class"]
