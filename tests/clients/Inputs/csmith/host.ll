; The timer ends a program that takes over 20 ms of CPU time, as one that never stops does.
@timer = private constant [4 x i64] [i64 0, i64 0, i64 0, i64 20000]
@no.timer = private constant [4 x i64] zeroinitializer
@format = private constant [4 x i8] c"%u\0A\00"
declare i32 @setitimer(i32, ptr, ptr)
declare i32 @printf(ptr, ...)

define i32 @main() {
  call i32 @setitimer(i32 1, ptr @timer, ptr null)
  %checksum = call i32 @program()
  call i32 @setitimer(i32 1, ptr @no.timer, ptr null)
  call i32 (ptr, ...) @printf(ptr @format, i32 %checksum)
  ret i32 0
}
