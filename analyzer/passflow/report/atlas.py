"""The former name of `view`. It goes when its last importer has moved."""

from passflow.report.view import PipelineView as Atlas

__all__ = ["Atlas"]
