// A class of Objective-C, with a property and a category.
__attribute__((objc_root_class))
@interface Counter {
    Class isa;
    int count;
}
@property(nonatomic) int count;
- (int)add:(int)step times:(int)times;
@end

@implementation Counter
@synthesize count;
- (int)add:(int)step times:(int)times {
    count += step * times;
    return count;
}
@end

@implementation Counter (Doubling)
- (int)doubled {
    return [self add:count times:1];
}
@end
