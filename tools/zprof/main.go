package main
import ("context";"os";"fmt";"runtime/pprof";"strings"
 "github.com/jscls/jscls/internal/testing/roundtrip"
 "github.com/jscls/jscls/internal/cache/heap"
 "github.com/jscls/jscls/internal/js/ast"
 "github.com/jscls/jscls/internal/js/printer"
 "github.com/jscls/jscls/internal/program")
func main(){
 n := roundtrip.NewNode("/work/tools/node-24/bin/node","node"); defer n.Close()
 if strings.HasSuffix(os.Args[1],".js") { s,_ := os.ReadFile(os.Args[1]); c,_ := n.Compile(string(s), roundtrip.Script); os.WriteFile(os.Args[2], c, 0o644); os.Args[1]=os.Args[2] }
 c,_ := os.ReadFile(os.Args[1])
 f,_ := os.Create("/tmp/cpu.prof"); pprof.StartCPUProfile(f)
 l,_ := n.Load(c)
 p,_ := program.Decompile(context.Background(), heap.Of(l.Cache), program.Options{})
 t := printer.Print(p.Program)
 pprof.StopCPUProfile()
 if len(c) < 5000 { fmt.Println(string(t)); ast.Walk(p.Main.Body, func(n *ast.Node) bool { if v := n.Var(); v != nil { fmt.Println(v.Name, v.Lengths, v.Alternatives)}; return true }) }
}
