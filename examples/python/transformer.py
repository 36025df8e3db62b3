"""Takes a transformer block through Relax and DLight's GPU rules, and checks every kernel. Needs no GPU."""

import sys

import tirproof
import tvm
from tvm import relax
from tvm.relax.frontend import nn

TOKENS, WIDTH, HEADS = 12, 32, 2
GPU = {
    "kind": "cuda",
    "arch": "sm_61",
    "max_threads_per_block": 1024,
    "max_shared_memory_per_block": 49152,
    "thread_warp_size": 32,
}


class Block(nn.Module):
    def __init__(self):
        self.norm1, self.norm2 = (nn.RMSNorm(WIDTH, -1, bias=False) for _ in range(2))
        self.query, self.key, self.value, self.out = (nn.Linear(WIDTH, WIDTH, bias=False) for _ in range(4))
        self.up, self.down = nn.Linear(WIDTH, 2 * WIDTH), nn.Linear(2 * WIDTH, WIDTH)

    def attend(self, x):
        q, k, v = (
            nn.reshape(linear(x), (TOKENS, HEADS, WIDTH // HEADS))
            for linear in (self.query, self.key, self.value)
        )
        scores = nn.matmul(nn.permute_dims(q, [1, 0, 2]), nn.permute_dims(k, [1, 2, 0]))
        mixed = nn.matmul(nn.softmax(scores * (WIDTH // HEADS) ** -0.5), nn.permute_dims(v, [1, 0, 2]))
        return self.out(nn.reshape(nn.permute_dims(mixed, [1, 0, 2]), (TOKENS, WIDTH)))

    def forward(self, x):
        x = x + self.attend(self.norm1(x))
        return x + self.down(nn.silu(self.up(self.norm2(x))))


module, _ = Block().export_tvm({"forward": {"x": nn.spec.Tensor((TOKENS, WIDTH), "float32")}})
target = tvm.target.Target(GPU)

checker = tirproof.KernelChecker()
with tvm.transform.PassContext(opt_level=3, instruments=[checker.instrument()]):
    module = relax.get_default_pipeline(target)(module)

print(checker.results.table())
scheduled = [f for f in module.functions.values() if f.attrs.get("tirx.is_scheduled")]
print(f"DLight scheduled {len(scheduled)} kernels")
sys.exit(0 if checker.results else 1)
