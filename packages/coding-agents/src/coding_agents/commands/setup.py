from control_plane_schema.console.verbs import setup

__all__ = ["setup"]
