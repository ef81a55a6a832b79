"""Finds the dump folder of a pass, on architectures without mixed subgraphs."""


class PassComparator:
    def __init__(self):
        self.pass_dict = {
            "AutoCast": 0,
            "ExpandFunction": 1,
            "AssignMemoryType": 2,
            "RemoveRedundantOp": 3,
            "GraphPartition": 4,
            "NBufferMerge": 5,
            "IntraSubgraphAdapter": 6,
            "GenerateMoveOp": 7,
            "PreGraphProcess": 8,
            "InferDynShape": 9,
            "SubgraphToFunction": 10,
            "InferParamIndex": 11,
            "AddAlloc": 12,
            "OoOSchedule": 13,
            "InsertSync": 14,
            "GlobalMemoryReuse": 15,
            "CodegenPreproc": 16,
        }

    def folder(self, name):
        return f"Pass_{self.pass_dict[name]:02d}_{name}"
