// The return leaves two loops.
float4 balls[16];

bool march(float3 p, float3 dir)
{
  for (int n = 0; n < 64; n++) {
    float gap = 100;
    for (int i = 0; i < 16; i++) {
      float d = dist(p, balls[i]);
      if (d < 0.01)
        return true;
      gap = min(gap, d);
    }
    p += dir * gap;
  }
  return false;
}
