// The return leaves two loops at once.
float4 spheres[16];

bool march(float3 p, float3 dir)
{
    for (int step = 0; step < 64; step++) {
        float nearest = 100;
        for (int i = 0; i < 16; i++) {
            float4 s = spheres[i];
            float d = distance(p, s.xyz);
            if (d < s.w)
                return true;
            nearest = min(nearest, d - s.w);
        }
        p += dir * nearest;
    }
    return false;
}
