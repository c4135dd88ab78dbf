// Each copy is split up.
struct Light {
  float3 position;
  float radius;
  float3 colour;
};

struct Scene {
  float2 size;
  float3x2 view;
  Light lights[2];
};

Light pick(Scene b, int i)
{
  Scene a = b;
  Light best = a.lights[0];
  if (i > 0)
    best = a.lights[i];
  return best;
}
