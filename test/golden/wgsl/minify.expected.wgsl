@id(3)override a:f32=1.5f;struct B{a:vec4f,b:f32}@group(0)@binding(0)var<uniform>C:B;var<private>D:vec4f;var<private>E:f32;struct F{@location(0)a:vec4f,@builtin(frag_depth)b:f32}
@fragment fn A(@location(0)@interpolate(flat)b:f32,@builtin(position)c:vec4f)->F{var a=a;let d=((c.x+C.b)-(-2.0f))*a;D=vec4f(d,d,b,b);E=b;return F(D,E);}
